# yaml-language-server: $schema=experiment.schema.json
title: "Kruschke (1996), Experiment 1: the inverse base-rate effect"
source: >-
  Kruschke (1996). Base rates in category learning.
  Journal of Experimental Psychology: Learning, Memory, and Cognition, 22, 3-26
stimuli: kruschke_base_rates
participants: 56
seed: 0
models:
  cobweb: {alpha: 0.1}
schedule:
  - {train: learning, items: {role: train}, blocks: 15}
  - {test: transfer, items: {role: test}, repeats: 2}
comparisons:
  choices:
    phase: transfer
    measure: p
    by: [type, answer]
    human: human/kruschke_base_rates.csv
    scale: same
    n: 224
effects:
  the inverse base-rate effect:
    phase: transfer
    measure: p
    where: {type: PC+PR}
    greater: {answer: R}
    than: {answer: C}
  the shared symptom goes to the common disease:
    phase: transfer
    measure: p
    where: {type: I}
    greater: {answer: C}
    than: {answer: R}
  all three symptoms go to the common disease:
    phase: transfer
    measure: p
    where: {type: I+PC+PR}
    greater: {answer: C}
    than: {answer: R}
  three symptoms favour it less than the shared one:
    phase: transfer
    measure: p
    greater: {type: I, answer: C}
    than: {type: I, answer: R}
    minus:
      greater: {type: I+PC+PR, answer: C}
      than: {type: I+PC+PR, answer: R}
  the rare disease of the other set wins too:
    phase: transfer
    measure: p
    where: {type: PC+PRo}
    greater: {answer: Ro}
    than: {answer: C}
  perfect cues alone go to their diseases:
    phase: transfer
    measure: p
    ranking:
      - [{type: PC, answer: C}, {type: PR, answer: R}]
      - 0.5
