create table webhook (
    id               uuid primary key,
    tenant_id        uuid not null references tenant on delete cascade,
    name             text collate "C" not null,
    url              text not null,
    secret           bytea not null, -- encrypted
    old_secret       bytea,          -- encrypted; it signs too, until the time below
    old_secret_until timestamptz,
    revision         bigint not null,
    unique (tenant_id, name)
);

alter table pool add webhook_id uuid references webhook;
create index on pool (webhook_id) where webhook_id is not null;

create table delivery (
    id         uuid primary key,
    webhook_id uuid not null references webhook on delete cascade,
    type       text not null,
    payload    text not null, -- the exact text that is signed
    status     text not null default 'PENDING' check (status in ('PENDING', 'DELIVERED', 'FAILED')),
    failures   integer not null default 0, -- since it was made or redelivered
    attempts   jsonb not null default '[]',
    created_at timestamptz not null default now(),
    next_at    timestamptz default now(), -- null unless it is pending
    ended_at   timestamptz
);
create index on delivery (webhook_id, id);
create index on delivery (webhook_id, next_at) where next_at is not null;
create index on delivery (ended_at) where ended_at is not null;

-- No foreign keys: the jobs of a deleted pool or key are cancelled in the background, not in the delete's transaction.
create table job (
    id              uuid primary key, -- ordered by time
    tenant_id       uuid not null,
    pool_id         uuid not null,
    key_id          uuid not null,
    idempotency_key text,
    method          text not null,
    repeatable      boolean not null, -- whether it may reach the upstream twice
    retention_ms    bigint not null,
    request         bytea not null,   -- encrypted
    status          text not null default 'QUEUED'
        check (status in ('QUEUED', 'RUNNING', 'COMPLETED', 'FAILED', 'CANCELLED', 'UNKNOWN')),
    version         integer not null default 0, -- rises when it goes back to the queue, which voids messages under way
    runner          uuid,             -- the gateway incarnation that started it
    result          bytea,            -- encrypted
    response_status integer,
    error           text,
    created_at      timestamptz not null default now(),
    started_at      timestamptz,
    ended_at        timestamptz,
    expires_at      timestamptz
);
-- Encrypted bytes do not compress.
alter table job alter request set storage external, alter result set storage external;
create index on job (pool_id, id);
create index job_queued on job (pool_id, id) where status = 'QUEUED';
create index job_running on job (runner) where status = 'RUNNING';
create index job_pending on job (tenant_id) where ended_at is null;
create index on job (expires_at) where expires_at is not null;
create unique index on job (key_id, idempotency_key) where idempotency_key is not null;

-- One sequence for all pools, so that a pool made again under an old name goes on rising.
create sequence fencing_token;

create table pool_lock (
    id            uuid primary key,
    pool_id       uuid not null references pool on delete cascade,
    key_id        uuid not null,
    fencing_token bigint not null default nextval('fencing_token'),
    ttl_ms        integer not null,
    state         text not null default 'HELD' check (state in ('HELD', 'RELEASED', 'FREED')), -- FREED is by an admin
    created_at    timestamptz not null default now(),
    expires_at    timestamptz not null
);
create index on pool_lock (pool_id, expires_at) where state <> 'RELEASED';
create index on pool_lock (expires_at);
