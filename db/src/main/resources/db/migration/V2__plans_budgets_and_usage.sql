create table plan (
    name     text collate "C" primary key,
    caps     jsonb not null,
    revision bigint not null
);
insert into plan values
    ('unlimited', '{}', 0),
    ('starter', '{"maxPools": 3, "maxConcurrency": 10, "maxQueueDepth": 100, "maxQueueTimeoutMs": 30000,
                  "maxRequestTimeoutMs": 120000, "maxRpm": 600, "maxPendingJobs": 1000, "monthlyRequests": 100000}', 0),
    ('team', '{"maxPools": 50, "maxConcurrency": 200, "maxQueueDepth": 5000, "maxQueueTimeoutMs": 300000,
               "maxRequestTimeoutMs": 600000, "maxRpm": 30000, "maxPendingJobs": 100000, "monthlyRequests": 10000000}', 0);

alter table tenant alter plan type text collate "C", add foreign key (plan) references plan;

-- A share is not stored here: it is its pool's concurrency.max.
create table budget (
    id        uuid primary key,
    tenant_id uuid not null references tenant,
    name      text collate "C" not null,
    mode      text not null check (mode in ('FIXED', 'AUTO')),
    slots     integer not null,
    revision  bigint not null,
    unique (tenant_id, name)
);

alter table pool
    add budget_id      uuid references budget,
    add secret_tls_key bytea, -- upstream.tls.keyPem, encrypted
    add purges         bigint not null default 0;
create index on pool (budget_id) where budget_id is not null;

-- No foreign keys: what was used stays on record when its key, pool or tenant is gone.
create table usage_day (
    tenant_id  uuid not null,
    day        date not null,
    pool       text collate "C" not null,
    key_id     uuid not null,
    requests   bigint not null,
    cache_hits bigint not null,
    tokens     bigint not null,
    refusals   bigint not null,
    primary key (tenant_id, day, pool, key_id)
);

-- The sums that quotas are checked against.
create table usage_month (
    month      date not null,
    tenant_id  uuid not null,
    requests   bigint not null,
    changed_at timestamptz not null,
    primary key (month, tenant_id)
);

-- The last batch that each gateway process has had stored.
create table usage_source (
    process uuid primary key,
    number  bigint not null
);
