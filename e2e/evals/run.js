// Gives each task to the model that the environment names, through the assistant, and prints its scores.
// An argument picks the tasks whose names hold it.
import { Alcove } from "../support/alcove.js";
import { Tab } from "../support/tab.js";
import { prepareTask, tasks } from "./task.js";

const alcove = new Alcove();
alcove.env = process.env;
await alcove.start();
const score = { tasks: 0, rightHome: 0, referenceCalls: 0 };
try {
  for (const task of tasks.filter(({ name }) => name.includes(process.argv[2] ?? ""))) {
    const { url, checkOutcome } = await prepareTask(alcove, task);
    // Tools that steer the view need a tab to steer.
    const tab = await Tab.open(alcove.url, url.split("/").at(-1));
    const body = JSON.stringify(task.messages.map(({ role, content }) => ({ role, content })));
    const response = await fetch(`${url}/assistant`, { method: "POST", headers: { "content-type": "application/json" }, body });
    const events = (await response.text()).trim().split("\n").map((line) => JSON.parse(line));
    if (!response.ok) throw new Error(`${events[0].detail} ${events[0].suggestion}`);
    tab.socket.close();

    // A call that is there to fail, or to open a gate that the assistant does not have, need not be made.
    const requiredCalls = task.expectedCall.filter((call) => call.functionName !== "set_mode" && !("error" in (call.result ?? {})));
    const actualCalls = events.filter(({ event }) => event === "tool").map(({ tool }) => tool);
    const inOrder = actualCalls.reduce((found, tool) => found + Number(tool === requiredCalls[found]?.functionName), 0) === requiredCalls.length;
    const wrong = [...events.filter(({ ok }) => ok === false).map(({ detail }) => detail), ...(await checkOutcome())];
    console.log(`${wrong.length ? "miss" : "pass"}  ${task.name}  [${actualCalls.join(", ")}]  ${wrong[0] ?? ""}`);
    score.tasks++;
    score.rightHome += Number(wrong.length === 0);
    score.referenceCalls += Number(inOrder);
  }
  console.log(JSON.stringify(score));
} finally {
  await alcove.dispose();
}
