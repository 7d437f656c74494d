# yaml-language-server: $schema=experiment.schema.json
title: "Medin & Schaffer (1978), Experiment 4: neighbours in classification and recognition"
source: Medin & Schaffer (1978). Context theory of classification learning. Psychological Review, 85, 207-238
stimuli: medin_schaffer_4
participants: 32
seed: 0
counterbalance: true
models:
  cobweb: {alpha: 0.1}
  context: {s_color: 0.18, s_form: 0.2, s_size: 0.28, s_number: 0.33}  # the paper's fit to the transfer test
schedule:
  - train: learning
    items: {role: old}
    blocks: 16
    until: {perfect_blocks: 1}
  - test: transfer
    blocks: 2
comparisons:
  choices:  # every item scored toward A
    phase: transfer
    measure: p_A
    by: item
    human: human/medin_schaffer_4.csv
    column: p_a
    scale: same
    n: 64
  choices, correct:  # as in the paper, and harder: every item scored toward its own category
    phase: transfer
    measure: p_correct
    by: item
    human: human/medin_schaffer_4.csv
    scale: same
    n: 64
  learning errors:
    phase: learning
    measure: errors
    by: item
    human: human/medin_schaffer_4.csv
    column: learning_errors
    scale: same
  recognition:
    phase: transfer
    measure: familiarity
    by: [role, neighbours]
effects:
  items with many old neighbours seem more familiar:
    phase: transfer
    measure: familiarity
    greater: {neighbours: 4}
    than: {neighbours: {to: 2}}
    each: role
  old items seem more familiar than new ones:
    phase: transfer
    measure: familiarity
    greater: {role: old}
    than: {role: transfer}
