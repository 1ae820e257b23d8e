id: scribe
description: Is used by one test only, so that its usage is known.
instructions: You write.
