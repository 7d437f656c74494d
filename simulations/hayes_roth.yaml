# yaml-language-server: $schema=experiment.schema.json
title: "Hayes-Roth & Hayes-Roth (1977): classification and recognition come apart"
source: >-
  Hayes-Roth & Hayes-Roth (1977). Concept learning and the recognition and classification of exemplars.
  Journal of Verbal Learning and Verbal Behavior, 16, 321-338. Ratings (mean z-scores) as printed in
  Nosofsky (1988), Journal of Experimental Psychology: Learning, Memory, and Cognition, 14, 700-708, Table 1.
stimuli: hayes_roth
participants: 54  # as in the published simulation; the number of people is not known
seed: 0
models:
  cobweb: {alpha: 1, max_nodes: 100}
published: {alpha: 1}  # MacLellan et al. (2026), arXiv:2603.29895
schedule:
  - train: learning
  - test: test
    items: {tested: yes}
    hide: [surname, hobby]
    choices: [club1, club2]
comparisons:
  classification:  # as published: eight item types. A negative rating means Club 1.
    phase: test
    measure: p_club1
    where: {club: [1, 2]}
    by: [club, type]
    human: human/hayes_roth_types.csv
    column: classification
    reverse: true
  recognition:
    phase: test
    measure: familiarity
    where: {club: [1, 2]}
    by: [club, type]
    human: human/hayes_roth_types.csv
    column: recognition
  classification, 28 items:  # harder: eight types in two mirrored halves are easy to order
    phase: test
    measure: p_club1
    by: item
    human: human/hayes_roth.csv
    column: classification
    reverse: true
  recognition, 28 items:
    phase: test
    measure: familiarity
    by: item
    human: human/hayes_roth.csv
    column: recognition
effects:
  unseen prototypes are classified best, far items worst:
    phase: test
    measure: p_correct
    where: {club: [1, 2]}
    ranking:
      - {type: prototype}
      - [{type: near_frequent}, {type: near_rare}]
      - {type: far}
    each: club
  frequency matters little to classification:
    phase: test
    measure: p_correct
    greater: {type: near_frequent}
    than: {type: near_rare}
    each: club
    within: 0.05
  "recognition: frequent, then prototype, rare, far":
    phase: test
    measure: familiarity
    ranking: [{type: near_frequent}, {type: prototype}, {type: near_rare}, {type: far}]
    each: club
  ambiguous items go to neither club:
    phase: test
    measure: p_club1
    greater: {type: [ambiguous_frequent, ambiguous_new]}
    than: 0.5
    each: type
    within: 0.05
  frequent ambiguous items are recognized, unseen ones less:
    phase: test
    measure: familiarity
    greater: {type: ambiguous_frequent}
    than: {type: ambiguous_new}
