# yaml-language-server: $schema=experiment.schema.json
title: "Gluck & Bower (1988), Experiments 1 and 2: probability matching and base-rate neglect"
source: >-
  Gluck & Bower (1988). From conditioning to category learning: An adaptive network model.
  Journal of Experimental Psychology: General, 117, 227-247
participants: 34
seed: 0
response: sample
models:
  cobweb: {alpha: 0.1}
conditions:
  experiment 1: {stimuli: gluck_bower_1}
  experiment 2: {stimuli: gluck_bower_2}
schedule:
  - train: diagnosis
    items: {role: patient}
    trials: 250
    correct: modal
  - test: estimates
    items: {role: symptom}
comparisons:
  diagnoses:
    phase: diagnosis
    measure: p_rare
    where: &late {condition: experiment 1, trial: {from: 201}}
    by: item
    pool: trials
    human: human/gluck_bower.csv
    scale: same
  estimates:
    phase: estimates
    measure: p_rare
    by: [condition, item]
    human: human/gluck_bower_estimates.csv
    scale: same
effects:
  # The true chances of these patterns are .76, .56, .34 and .03.
  diagnoses match the probabilities:
    phase: diagnosis
    measure: p_rare
    where: *late
    pool: trials
    ranking: [0.9, {item: L}, {item: J}, {item: D}, {item: C}]
  # s1 occurs as often with one disease as with the other.
  the base rate is neglected:
    phase: estimates
    measure: p_rare
    greater: {condition: experiment 1, item: s1}
    than: 0.5
  estimates fall from s1 to s4:
    phase: estimates
    measure: p_rare
    where: {condition: experiment 1}
    ranking: [{item: s1}, {item: s2}, {item: s3}, {item: s4}]
  the rare disease is overestimated for s2 to s4:
    phase: estimates
    measure: p_rare
    greater: {condition: experiment 1, item: [s2, s3, s4]}
    than: 0.203  # the mean of the true .308, .2 and .1
  better cues draw s1 and s4 together:
    phase: estimates
    measure: p_rare
    greater: {condition: experiment 1, item: s1}
    than: {condition: experiment 1, item: s4}
    minus:
      greater: {condition: experiment 2, item: s1}
      than: {condition: experiment 2, item: s4}
