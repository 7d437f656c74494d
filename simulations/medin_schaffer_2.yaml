# yaml-language-server: $schema=experiment.schema.json
title: "Medin & Schaffer (1978), Experiment 2: exemplar similarity against prototype distance"
source: Medin & Schaffer (1978). Context theory of classification learning. Psychological Review, 85, 207-238
stimuli: medin_schaffer_2
participants: 32
seed: 0
counterbalance: true
models:
  cobweb: {alpha: 0.1, max_nodes: 100}
published: {alpha: 0.1}  # MacLellan et al. (2026), arXiv:2603.29895
schedule:
  - train: learning
    items: {role: old}
    blocks: 16
    until: {perfect_blocks: 1}
  - test: transfer
comparisons:
  ratings:  # as published: every item scored toward A, on a scale from 1 to 6
    phase: transfer
    measure: p_A
    by: item
    human: human/medin_schaffer_2.csv
    column: rating_a
  choices, correct:  # harder: every item scored toward its own category, on people's own scale
    phase: transfer
    measure: p_correct
    by: item
    human: human/medin_schaffer_2.csv
    scale: same
    n: 32
  learning errors:
    phase: learning
    measure: errors
    by: item
    human: human/medin_schaffer_2.csv
    column: learning_errors
    scale: same
effects:
  # Item 4 (1110) is nearer to A's prototype, but item 7 (1010) has two close neighbours in A.
  similar exemplars beat a near prototype:
    phase: transfer
    measure: p_A
    greater: {item: 7}
    than: {item: 4}
  item 7 is learned with fewer errors than 4:
    phase: learning
    measure: errors
    greater: {item: 4}
    than: {item: 7}
  the unseen prototype beats every old A item:
    phase: transfer
    measure: p_A
    ranking:
      - {item: 6}
      - [{item: 4}, {item: 7}, {item: 15}, {item: 13}, {item: 5}]
