// Makes the README's opening photograph from the running product: `npm run photo`, after `./run` has built it.
import { writeFileSync } from "node:fs";

import { Alcove } from "./support/alcove.js";

const [outputPath = new URL("../docs/pictures/photo.jpg", import.meta.url), quality = "standard"] = process.argv.slice(2);
const alcove = await new Alcove().start();
try {
  // The first visit makes the furnished example.
  await fetch(alcove.url);
  const { url } = await alcove.call("render_view", { time: "15:30", quality });
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} answered ${response.status}`);
  writeFileSync(outputPath, new Uint8Array(await response.arrayBuffer()));
} finally {
  await alcove.dispose();
}
