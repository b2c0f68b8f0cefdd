# What this project promises, and how far each promise is kept.
# `clearai check` compares the anchors with the code.
# `clearai diff v1.0 v1.1` shows what a release took away.
title: Truth table
rows:
  - id: first-promise            # keep it when you reword the title
    title: Say here what a user can rely on
    status: design-only          # implemented, partial, design-only, missing or removed
    # group: Checkout
    # code: src/cart.js applyDiscount   # a file, then symbols that occur in it; or a list
    # tests: test/cart.test.js "rounds to the cent"   # looked up in --results
    # docs: docs/cart.md
    # enforcement: hard          # hard, native, advisory or prompt-only
    # mismatch: The docs say that prices round up; the code rounds to the nearest cent.
    # check: npm test            # shows how its latest recorded run ended
    # fact: f-1a2b3c             # or claim: the key, id or text of one
