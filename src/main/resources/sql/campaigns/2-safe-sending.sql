-- pause_reason is set when Pleat, and not a person, paused the campaign. audience_size is the
-- number of members when the plan was approved.
ALTER TABLE campaign_runs ADD COLUMN pause_reason TEXT;
ALTER TABLE campaign_runs ADD COLUMN resumed_at BIGINT NOT NULL DEFAULT 0;
ALTER TABLE campaign_runs ADD COLUMN audience_size BIGINT;

-- held is 1 while a refused message waits to see whether the provider takes others. scanned_at is
-- when a machine first fetched its links.
ALTER TABLE messages ADD COLUMN held INTEGER NOT NULL DEFAULT 0;
ALTER TABLE messages ADD COLUMN refusals INTEGER NOT NULL DEFAULT 0;
ALTER TABLE messages ADD COLUMN delivered_at BIGINT;
ALTER TABLE messages ADD COLUMN complained_at BIGINT;
ALTER TABLE messages ADD COLUMN scanned_at BIGINT;
CREATE INDEX messages_held ON messages (campaign, lane, held) WHERE held = 1;
CREATE INDEX messages_by_outcome ON messages (campaign, lane, settled_at);
CREATE INDEX messages_by_lane ON messages (lane, sent_at);

-- The backup command puts a row here in each copy that it makes.
CREATE TABLE IF NOT EXISTS backup_mark (taken_at BIGINT NOT NULL);
