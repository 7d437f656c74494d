# yaml-language-server: $schema=experiment.schema.json
title: "Medin et al. (1982), Experiment 3: a correlation against the number of typical symptoms"
source: >-
  Medin, Altom, Edelson & Freko (1982). Correlated symptoms and simulated medical classification.
  Journal of Experimental Psychology: Learning, Memory, and Cognition, 8, 37-50
stimuli: medin_altom_3
participants: 30
seed: 0
counterbalance: true
models:
  cobweb: {alpha: 0.1}
  context: {s_d1: 0.81, s_d2: 0.61, s_d3: 0.09, s_d4: 0.44, s_d5: 0.08}  # the paper's fit
# People studied the cards freely, all at once. Four shuffled passes are this simulation's choice.
schedule:
  - {observe: study, items: {role: case}, blocks: 4}
  - {test: pairs, items: {role: pair}}
comparisons:
  choices:
    measure: p_first
    by: item
    human: human/medin_altom_3.csv
    scale: same
    n: 30
effects:
  # In pairs 1 to 9, the first patient has fewer typical symptoms.
  if both break the correlation, typical symptoms win:
    measure: p_first
    greater: 0.5
    than: {item: [pair1, pair2, pair3, pair4]}
  keeping the correlation outweighs typical symptoms:
    measure: p_first
    greater: {item: [pair5, pair6, pair7, pair8, pair9]}
    than: 0.5
