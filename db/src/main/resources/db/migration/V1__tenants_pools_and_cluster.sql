-- Names sort bytewise, so that paging does not depend on the database's locale.
-- A revision is the config version of the row's last change, and is its ETag.

create table tenant (
    id               uuid primary key,
    name             text collate "C" not null unique,
    plan             text not null,
    allowed_networks text[] not null,
    revision         bigint not null
);

create table token (
    id         uuid primary key,
    tenant_id  uuid not null references tenant on delete cascade,
    name       text not null,
    role       text not null check (role in ('ADMIN', 'VIEWER')),
    hash       text not null unique,
    created_at timestamptz not null
);
create index on token (tenant_id, id);

create table pool (
    id             uuid primary key,
    tenant_id      uuid not null references tenant,
    name           text collate "C" not null,
    subdomain      text not null unique,
    settings       jsonb not null, -- with the values of upstream.headers masked
    secret_headers bytea not null, -- those values, encrypted
    revision       bigint not null,
    unique (tenant_id, name)
);

create table pool_key (
    id             uuid primary key,
    pool_id        uuid not null references pool on delete cascade,
    hash           text not null unique,
    settings       jsonb not null,
    signing_secret bytea not null, -- encrypted
    created_at     timestamptz not null,
    revision       bigint not null
);
create index on pool_key (pool_id, id);

-- No foreign key: the record outlives its tenant.
create table audit_entry (
    id        bigint generated always as identity primary key,
    tenant_id uuid not null,
    at        timestamptz not null,
    actor     text not null,
    action    text not null,
    resource  text not null,
    changes   jsonb not null
);
create index on audit_entry (tenant_id, id);

-- One row. Every change to config, membership or ownership locks it, which puts them all in one order.
create table ledger (
    singleton      boolean primary key default true check (singleton),
    config_version bigint not null default 0,
    roster         jsonb,                    -- the gateways and their leases
    balanced_for   text not null default '', -- the membership for which groups were last placed
    secret_check   bytea                     -- a known text, encrypted with the secret key
);
insert into ledger default values;

-- What each recent config version changed.
create table config_change (
    version bigint not null,
    kind    text not null,
    subject uuid not null,
    primary key (version, kind, subject)
);

create table placement (
    group_id         uuid primary key references pool on delete cascade,
    name             text not null,
    epoch            bigint not null,
    owner            uuid,
    draining         uuid[] not null,
    hold_ms          bigint not null, -- the quarantine that an unclean loss would cost
    quarantine_until timestamptz,
    load             jsonb,           -- as the present owner last reported it
    learned          jsonb            -- the part of that which outlives the owner
);

-- Where each gateway incarnation and control plane listens, which no tenant may reach.
create table listener (
    source    uuid primary key,
    addresses jsonb not null,
    expires   timestamptz -- null for a gateway, whose row goes with its membership
);
