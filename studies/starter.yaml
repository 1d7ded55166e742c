# A study with one round, which works as it is. Put in your own topic.
slug: my-study                 # its name in addresses, which cannot change
title: Views on bike lanes

rounds:
  - slug: label
    title: Stance
    kind: stance               # what participants do
    judgments_per_unit: 3      # how many people answer each item
    settings:
      target: Bike lanes       # a column "target" in your items comes first
      labels: [favor, against, none]
    instructions: |
      Read each text and decide what its **author** thinks of the target.

      - **Favor**: the author supports it, openly or by implication.
      - **Against**: the author opposes it.
      - **None**: the text gives no clue.

  # Remove the # signs to add rounds of other kinds.
  # - {slug: why, kind: spans, settings: {target: Bike lanes, targets: [safety, parking]}}
  # - {slug: vote, kind: agreement, judgments_per_unit: 40}
  # - {slug: rank, kind: bws, judgments_per_unit: 8}
