# yaml-language-server: $schema=experiment.schema.json
title: "Medin et al. (1982), Experiment 4: correlated symptoms decide new cases"
source: >-
  Medin, Altom, Edelson & Freko (1982). Correlated symptoms and simulated medical classification.
  Journal of Experimental Psychology: Learning, Memory, and Cognition, 8, 37-50
stimuli: medin_altom_4
participants: 32
seed: 0
counterbalance: true
models:
  cobweb: {alpha: 0.1}
  context: {s_d1: 0.52, s_d2: 0.4, s_d3: 0.32, s_d4: 0.06}  # the paper's fit
# People studied the cards freely, all at once. Four shuffled passes are this simulation's choice.
schedule:
  - {observe: study, items: {role: old}, blocks: 4}
  - {test: transfer, blocks: 2}
comparisons:
  choices:
    measure: p_terrigitis
    by: item
    human: human/medin_altom_4.csv
    scale: same
    n: 64
  choices, correct:  # harder: every item scored toward its own category
    measure: p_correct
    by: item
    human: human/medin_altom_4.csv
    scale: same
    n: 64
effects:
  new cases follow the correlation:
    measure: p_correct
    greater: {role: new}
    than: 0.5
    each: category
  typical old cases are classified better:
    measure: p_correct
    greater: {typical: yes}
    than: {typical: no}
