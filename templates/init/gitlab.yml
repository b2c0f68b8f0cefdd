# Gates merge requests on new findings, and publishes the audit site to Pages.
# Pages can be public even when the repository is private.
#
# Set two CI/CD variables, not protected ones, since merge requests need them:
#   CLEARAI_ARCHIVE  the Linux release archive of clearai: an address, or a path
#                    in this repository
#   CLEARAI_SHA256   its SHA-256

.clearai:
  image: buildpack-deps:stable-scm
  needs: []
  variables:
    # The project's folder in this repository.
    CLEARAI_PROJECT: "{{project}}"
    # All history and tags.
    GIT_DEPTH: "0"
    GIT_FETCH_EXTRA_FLAGS: --prune --tags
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
      export PATH="$tools:$PATH"

clearai-check:
  extends: .clearai
  stage: test
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  script:
    - |
      # A first push, a forced one and a manual run have no base.
      base=${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-${CI_MERGE_REQUEST_DIFF_BASE_SHA:-$CI_COMMIT_BEFORE_SHA}}
      base=$(git rev-parse --quiet --verify "$base^{commit}" || true)
      status=0
      clearai -C "$CLEARAI_PROJECT" check ${base:+--since "$base"} --format markdown > clearai-summary.md || status=$?
      clearai -C "$CLEARAI_PROJECT" check ${base:+--since "$base"} --format junit --quiet > clearai-junit.xml || true
      if [ -n "$base" ]; then
        echo >> clearai-summary.md
        # Add --fail-on regression to gate on this too.
        clearai -C "$CLEARAI_PROJECT" diff "$base" --format markdown >> clearai-summary.md || case $? in
          2) echo "Not compared with the base; the log says why." >> clearai-summary.md ;;
          *) status=1 ;;
        esac
      fi
      cat clearai-summary.md
      exit "$status"
  artifacts:
    when: always
    expose_as: clearai summary
    paths: [clearai-summary.md]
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
    - clearai -C "$CLEARAI_PROJECT" build --transcripts evidence --output "$CI_PROJECT_DIR/clearai-site"
  pages:
    publish: clearai-site
  artifacts:
    paths: [clearai-site]
