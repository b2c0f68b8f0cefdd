# Settings for clearai. Every key is optional, and flags override them.
# To use an example, remove the "# " in front of it.

## The site
title: "{{title}}"
# output: clearai-site
# lang: zh
# timezone: Asia/Shanghai
# url: https://example.org/project/
# logo: docs/logo.svg
# stylesheet: docs/audit.css

## Inputs. Sessions that were recorded in this folder, .clearai/, clear/ and
## truth-table.* are found without being named here.
# inputs: [logs]
# truthTables: [docs/status.md]

## Other folders in which this project's sessions were recorded, as paths or patterns.
## Worktrees need no entry.
# folders: ['D:\work\project', '/home/*/src/project']

## Leave out sessions that ended before a date, single sessions, or paths.
# after: 2026-01-01
# exclude:
#   sessions: [58bcbcc7]
#   paths: [customers/**]

## How much of the logs `build` publishes and `save` stores: full, evidence or none.
# transcripts: evidence
# save:
#   transcripts: evidence

## What else full transcripts keep. Nothing in an image can be redacted.
# reasoning: true
# systemPrompts: true
# images: true

## More secrets to remove, and values that only look like secrets, as regular expressions.
# redact:
#   patterns: ['ACME-[0-9A-F]{24}']
#   allow: ['support@example\.org']

## The project's own check commands. A grade is test, build, lint, types, probe or syntax.
# checks:
#   - command: ./scripts/smoke.sh
#     grade: test

## More paths whose changes outdate no check. Prose, images, logs and temporary files never do.
# notSource: [notes/, '*.drawio']

## Quantities that differ by less than this share are hinted to be the same.
# tolerance: 0.01

## Ids that name one entity.
# sameEntities:
#   - [north_pump, pump_1]

## The gate. A severity is error, warning, note or off. `clearai check` prints
## each finding's key.
# rules:
#   failed-check: error
# waivers:
#   - finding: finding-0123456789ab
#     reason: The supplier is measuring the pump again.
#     expires: 2027-01-31

## Changes that `clearai diff` should not count as regressions.
# removed:
#   - id: xml-export
#     reason: Nobody used it.
# renamed:
#   - from: csv
#     to: csv-export
#     reason: There is now a CSV import too.
