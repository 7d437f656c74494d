# yaml-language-server: $schema=experiment.schema.json
title: "Medin et al. (1982), Experiments 1 and 2: correlated symptoms, by forced choice"
source: >-
  Medin, Altom, Edelson & Freko (1982). Correlated symptoms and simulated medical classification.
  Journal of Experimental Psychology: Learning, Memory, and Cognition, 8, 37-50
stimuli: medin_altom_1
participants: 24
seed: 0
counterbalance: true
models:
  cobweb: {alpha: 0.1}
# People studied the cards freely, all at once. Four shuffled passes are this simulation's choice.
conditions:
  correlated:
    schedule:
      - {observe: study, items: {correlated: {from: 1}}, frequency: correlated, blocks: 4}
      - {test: pairs, items: {role: pair}}
  uncorrelated:
    schedule:
      - {observe: study, items: {uncorrelated: {from: 1}}, frequency: uncorrelated, blocks: 4}
      - {test: pairs, items: {role: pair}}
comparisons:  # the experiments differ only in the symptoms' wording, so one simulation stands for both
  experiment 1:
    measure: p_first
    by: [condition, item]
    human: {file: human/medin_altom_1.csv, where: {experiment: 1}}
    scale: same
    n: 24
  experiment 2:
    measure: p_first
    by: [condition, item]
    human: {file: human/medin_altom_1.csv, where: {experiment: 2}}
    scale: same
    n: 24
effects:
  # In pairs 1 to 6, only the second patient has d3 equal to d4.
  the patient who keeps the correlation is chosen:
    measure: p_second
    where: {item: [pair1, pair2, pair3, pair4, pair5, pair6]}
    greater: {condition: correlated}
    than: 0.5
  that preference comes from seeing the correlation:
    measure: p_second
    where: {item: [pair1, pair2, pair3, pair4, pair5, pair6]}
    greater: {condition: correlated}
    than: {condition: uncorrelated}
