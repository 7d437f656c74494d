// A jsPsych timeline from an exported trial list. It needs jsPsych 8 and its html-button-response plugin.

function escaped(text) {
  const node = document.createElement("span");
  node.textContent = text;
  return node.innerHTML;
}

// How a stimulus looks: here, a list of its features. Pass your own function to `buildTimeline` in its place.
// `values` maps each visible feature to its value, counterbalanced if the design says so.
function describe(values, trial) {
  return Object.entries(values)
    .map(([name, value]) => `<div>${escaped(name)}: <b>${escaped(value)}</b></div>`)
    .join("");
}

function picture(values, trial) {
  return `<img src="${trial.image}" width="224" alt="">`;
}

function buildTimeline(jsPsych, list, draw = list.images ? picture : describe) {
  if (list.format > 1) throw new Error("This trial list is newer than timeline.js.");
  const streaks = {}; // by phase: the blocks in a row that met its criterion
  const finished = {}; // by phase: the block in which the criterion was met

  function stimulus(trial, prefix, hidden) {
    const values = {};
    for (const [name, column] of Object.entries(list.features)) {
      const shown = `shown_${prefix}${column}`;
      const value = trial[shown in trial ? shown : prefix + column];
      if (value !== null && name !== hidden) values[name] = value;
    }
    return `<div style="display:inline-block;margin:0 2em;vertical-align:top">${draw(values, trial)}</div>`;
  }

  function screens(trial) {
    const choices = trial.choices?.split("|") ?? [];
    const labels = trial.shown_choices?.split("|") ?? choices;
    const asked = trial.shown_asked ?? trial.asked;
    const label = trial.category !== null && asked !== "category" ? `<p>${escaped(trial.category)}</p>` : "";
    const second = trial.kind === "pair" ? stimulus(trial, "second_") : "";
    const question = {
      type: jsPsychHtmlButtonResponse,
      stimulus: stimulus(trial, "", asked) + second + label + (asked ? `<p>${escaped(asked)}?</p>` : ""),
      choices: choices.length ? labels.map(escaped) : ["Next"],
      data: { ...trial, workbench: true },
      on_finish(data) {
        data.response = choices[data.response] ?? null; // the answer, in place of the button's number
        data.correct = trial.correct_answer === null || !choices.length ? null : data.response === trial.correct_answer;
      },
    };
    // With labels that go by chance, feedback gives the one drawn, which need not be the one scored.
    const answer = asked === "category" ? trial.category : labels[choices.indexOf(trial.correct_answer)];
    const feedback = {
      type: jsPsychHtmlButtonResponse,
      stimulus: `${stimulus(trial, "")}${label}<p>It is <b>${escaped(answer)}</b>.</p>`,
      choices: ["Next"],
    };
    return trial.feedback ? [question, feedback] : [question];
  }

  return list.blocks.map(({ phase, ends_with, timeline_variables: trials }) => {
    const { block, until_accuracy, until_blocks } = trials[0];
    return {
      timeline: trials.flatMap(screens),
      conditional_function: () => !(block > finished[ends_with]),
      on_timeline_finish() {
        if (!until_blocks) return;
        const own = jsPsych.data.get().filter({ workbench: true, phase, block }).values();
        const scored = own.filter((data) => data.correct !== null);
        const accuracy = scored.filter((data) => data.correct).length / scored.length;
        streaks[phase] = accuracy >= until_accuracy ? (streaks[phase] ?? 0) + 1 : 0;
        if (streaks[phase] === until_blocks) finished[phase] = block;
      },
    };
  });
}

// The rows that `workbench fit --data` reads.
function trialData(jsPsych) {
  const rows = jsPsych.data.get().filter({ workbench: true }).ignore(["stimulus", "workbench"]);
  for (const row of rows.values()) {
    for (const column in row) row[column] ??= ""; // jsPsych would write the word null
  }
  return rows;
}
