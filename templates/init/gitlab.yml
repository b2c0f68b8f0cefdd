# Reviews each change, gates it on new findings, and publishes the audit site to Pages.
# Pages can be public even when the repository is private.
#
# Set two CI/CD variables, not protected ones, since merge requests need them:
#   CLEARAI_ARCHIVE  the Linux release archive of clearai: an address, or a path
#                    in this repository
#   CLEARAI_SHA256   its SHA-256

.clearai:
  image: buildpack-deps:stable-scm
  # Your own tests plug in here: name the job whose artifacts hold their results
  # (JUnit XML, go test -json or TAP), and set CLEARAI_RESULTS to that file. The
  # results outrank what the logs say, and a failed test fails the gate.
  needs: []
  variables:
    # The project's folder in this repository.
    CLEARAI_PROJECT: "{{project}}"
    # CLEARAI_RESULTS: $CI_PROJECT_DIR/junit.xml
    # All history, tags and branches, entire/checkpoints/v1 among them.
    GIT_DEPTH: "0"
    GIT_FETCH_EXTRA_FLAGS: --prune --tags
  cache:
    key: clearai
    paths: [.clearai-cache]
    when: always
  before_script:
    - |
      : "${CLEARAI_ARCHIVE:?set this variable to the address or path of the release archive}"
      : "${CLEARAI_SHA256:?set this variable to the SHA-256 of the release archive}"
      tools=$(mktemp -d)
      archive="$tools/clearai.tar.gz"
      case "$CLEARAI_ARCHIVE" in
        *://*) curl --fail --silent --show-error --location --retry 3 --output "$archive" "$CLEARAI_ARCHIVE" ;;
        *) cp "$CLEARAI_ARCHIVE" "$archive" ;;
      esac
      echo "$CLEARAI_SHA256  $archive" | sha256sum --check --strict
      tar -xzf "$archive" -C "$tools" --strip-components=1
      export PATH="$tools:$PATH" XDG_CACHE_HOME="$CI_PROJECT_DIR/.clearai-cache"
      # GitLab keeps only what lies in the checkout, where it must not count as a change.
      mkdir -p "$XDG_CACHE_HOME"
      echo '*' > "$XDG_CACHE_HOME/.gitignore"

# This job has no rules, so it joins whichever pipelines the project has. A rule
# for merge requests would start a pipeline with no other job in it, which would
# then decide the merge in place of the project's own.
clearai-check:
  extends: .clearai
  stage: test
  script:
    - |
      # A branch is compared with where it left its target, and a push to the
      # default branch with the commit before. A first push, a forced one and a
      # manual run of the default branch have no base: every finding then counts.
      base=${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-${CI_MERGE_REQUEST_DIFF_BASE_SHA:-origin/$CI_DEFAULT_BRANCH}}
      if [ "$CI_COMMIT_BRANCH" = "$CI_DEFAULT_BRANCH" ]; then base=$CI_COMMIT_BEFORE_SHA; fi
      base=$(git rev-parse --quiet --verify "$base^{commit}") || base=
      report() { clearai -C "$CLEARAI_PROJECT" "$@" ${CLEARAI_RESULTS:+--results "$CLEARAI_RESULTS"}; }
      out=$(mktemp -d)
      status=0
      if [ -n "$base" ]; then
        report review "$base" --format markdown > "$out/clearai-summary.md" || status=$?
        report review "$base" --format html --fail-on never --quiet > "$out/clearai-review.html" || status=$?
      else
        report check --format markdown > "$out/clearai-summary.md" || status=$?
      fi
      report check ${base:+--since "$base"} --format junit --quiet > "$out/clearai-junit.xml" || status=$?
      mv "$out"/* .
      cat clearai-summary.md
      exit "$status"
  artifacts:
    when: always
    expose_as: clearai review
    paths: [clearai-summary.md, clearai-review.html]
    reports:
      junit: clearai-junit.xml

# This does not wait for the gate: the site shows what failed. The flag
# --transcripts overrides clearai.yaml.
clearai-pages:
  extends: .clearai
  stage: deploy
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  script:
    - clearai -C "$CLEARAI_PROJECT" build ${CLEARAI_RESULTS:+--results "$CLEARAI_RESULTS"} --transcripts evidence --output "$CI_PROJECT_DIR/clearai-site"
  pages:
    publish: clearai-site
  artifacts:
    paths: [clearai-site]
