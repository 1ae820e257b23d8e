id: verdict
instructions: You judge.
output: {type: object, properties: {resolved: {type: boolean}}, required: [resolved]}
