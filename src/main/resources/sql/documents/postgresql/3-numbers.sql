-- Each document takes a block of numbers, so that users can store documents at the same time.
CREATE SEQUENCE passage_numbers INCREMENT BY 2000000;
DO $$ BEGIN PERFORM setval('passage_numbers', (SELECT coalesce(max(number), 0) + 1 FROM passages), false); END $$;
