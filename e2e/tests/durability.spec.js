import { chmodSync, readFileSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { setTimeout as sleep } from "node:timers/promises";

import { Alcove } from "../support/alcove.js";
import { canMount, mountSmallDisk } from "../support/disk.js";
import { dragTo, openPlan } from "../support/plan.js";
import { Tab } from "../support/tab.js";
import { expect, getLaunchOptions, test } from "../support/test.js";
import { sendRequest, ONE_PIXEL_PNG } from "../support/wire.js";

test.use({ launchOptions: getLaunchOptions({ webgl: false }) });

const KILL_COUNT = 200;
const buildChairInput = (name) => ({ kind: "chair", name, x_cm: 100, y_cm: 100 });
const listItemNames = async (alcove) => Object.values((await alcove.document()).items).map(({ name }) => name).sort();

test(`${KILL_COUNT} kills under concurrent edits neither lose nor duplicate an edit`, async ({ stopped: alcove }) => {
  test.setTimeout(900_000);
  await alcove.importFlat();
  // Each batch moves two items by 1 mm, so their positions reveal a lost, partial or duplicated edit.
  const writers = [0, 1, 2, 3].map((row) => ({ itemIds: [`chair-${2 * row + 1}`, `chair-${2 * row + 2}`], acknowledged: 0 }));
  for (let n = 0; n < 8; n++) await alcove.call("place_furniture", { kind: "chair", x_cm: 100 + (n % 2) * 100, y_cm: 40 + (n >> 1) * 60 });
  const start = (await alcove.document()).items;
  const sendBatch = (tab, writer) => {
    const calls = writer.itemIds.map((item) => ({ tool: "move_furniture", input: { item, dx_cm: 0.1 } }));
    return tab.call("batch", { calls, call_id: `${writer.itemIds[0]} ${writer.acknowledged}` });
  };
  let seed = 1;
  for (let kill = 0; kill <= KILL_COUNT; kill++) {
    await alcove.start();
    const tabs = await Promise.all(writers.map(() => Tab.open(alcove.url, "flat")));
    const { home, revision } = tabs[0].snapshot;
    const counts = writers.map(({ itemIds }) => itemIds.map((id) => home.items[id].at[0] - start[id].at[0]));
    writers.forEach(({ acknowledged }, index) => {
      expect(counts[index][0]).toBe(counts[index][1]);
      expect([acknowledged, acknowledged + 1]).toContain(counts[index][0]);
    });
    expect(revision).toBe(8 + counts.reduce((sum, [count]) => sum + count, 0));
    const tasks = writers.map(async (writer, index) => {
      // After a kill it repeats the call that got no answer.
      for (let result; (result = await sendBatch(tabs[index], writer)); writer.acknowledged++) expect(result.ok).toBe(true);
    });
    seed = (seed * 48271) % 2147483647;
    await sleep(2 + (seed % 40));
    await alcove.stop("SIGKILL");
    await Promise.all(tasks);
  }
  for (const { acknowledged } of writers) expect(acknowledged).toBeGreaterThan(20);
});

test("a backup is taken and restored while the studio runs", async ({ alcove }) => {
  await alcove.importFlat();
  await alcove.call("place_furniture", buildChairInput("Kept"));
  const backup = join(alcove.data, "backup.db");
  expect((await alcove.run("backup", backup)).code).toBe(0);
  expect(statSync(backup).mode & 0o077).toBe(0);
  expect((await alcove.run("backup", backup)).stderr).toContain("exists already");
  await alcove.call("update_item", { item: "Kept", name: "Later" });

  const truncatedBackup = join(alcove.data, "junk.db");
  writeFileSync(truncatedBackup, readFileSync(backup).subarray(0, 9000));
  expect((await alcove.run("restore", truncatedBackup)).stderr).toContain("damaged");
  const previousDatabase = (await alcove.run("restore", backup)).stdout.trim().split(" ").at(-1);
  expect(await listItemNames(alcove)).toEqual(["Kept"]);
  await alcove.call("undo");
  expect(await listItemNames(alcove)).toEqual([]);
  await alcove.stop();
  await alcove.run("restore", previousDatabase);
  expect(await listItemNames(alcove)).toEqual(["Later"]);
});

test("a damaged or newer database gets a message, and is left as it is", async ({ stopped: alcove }) => {
  await alcove.importFlat();
  const [database, backup] = ["alcove.db", "backup.db"].map((name) => join(alcove.data, name));
  await alcove.run("backup", backup);
  const newer = new DatabaseSync(database);
  newer.exec("PRAGMA user_version = 99");
  newer.close();
  for (const [bytes, message] of [
    [readFileSync(database), "newer Alcove"],
    [Buffer.alloc(20_000, "not a database"), "alcove restore"],
  ]) {
    writeFileSync(database, bytes);
    expect((await alcove.run("serve", "--port", "0")).stderr).toContain(message);
    expect(readFileSync(database).equals(bytes)).toBe(true);
  }
  await alcove.run("restore", backup);
  const document = await alcove.document();
  expect(Object.keys(document.rooms)).toHaveLength(2);

  writeFileSync(join(alcove.data, "newer.json"), JSON.stringify({ ...document, alcove: document.alcove + 1 }));
  expect((await alcove.run("import", join(alcove.data, "newer.json"))).stderr).toContain("Upgrade Alcove");
});

test("a write that the disk refuses is refused, and loses nothing", async ({ stopped: alcove }) => {
  await alcove.importFlat();
  alcove.commandPrefix = ["bash", "-c", 'trap "" XFSZ; ulimit -f 400; exec "$@"', "-"];
  const tab = await Tab.open((await alcove.start()).url, "flat");
  alcove.commandPrefix = [];
  const saved = [];
  let result;
  while ((result = await tab.call("place_furniture", buildChairInput(`Chair ${100 + saved.length}`))).ok) saved.push(result.item.name);
  expect(result).toMatchObject({ error: "unavailable", suggestion: expect.stringContaining("space") });
  expect((await tab.call("find_objects", {})).count).toBe(saved.length);
  await alcove.stop();
  expect(saved.length).toBeGreaterThan(0);
  expect(await listItemNames(alcove)).toEqual(saved);
});

test.describe("on a real disk", () => {
  test.skip(!canMount, "This system gives users no mounts of their own.");
  let [disk, otherInstance] = [];
  test.beforeEach(async ({ stopped: alcove }) => {
    [disk, otherInstance] = [await mountSmallDisk(alcove), new Alcove()];
    await alcove.importFlat();
    await alcove.call("place_furniture", buildChairInput("Kept"));
  });
  test.afterEach(() => (disk.unmount(), otherInstance.dispose()));

  /** Backs up to another disk, checks that the backup restores there, and returns its path. */
  async function assertBackupRestores(alcove) {
    const file = join(otherInstance.data, `${Date.now()}.db`);
    expect((await alcove.run("backup", file)).stderr).toBe("");
    await otherInstance.run("restore", file);
    expect(await listItemNames(otherInstance)).toEqual(["Kept"]);
    return file;
  }

  test("that fills up, the page says so, and edits work again once there is room", async ({ page, stopped: alcove }) => {
    // The log is on the same disk, as it often is.
    alcove.commandPrefix.push("sh", "-c", 'exec "$@" 2>> "$0/log"', alcove.data);
    await alcove.start();
    alcove.commandPrefix.splice(-4);
    await openPlan(page, `${alcove.url}/h/flat`);
    const getPosition = async () => (await alcove.document()).items["chair-1"].at;
    disk.fill();
    await dragTo(page, [100, 100], [200, 200]);
    await expect(page.getByText("The disk is full, so that was not saved").first()).toBeVisible();
    expect(await getPosition()).toEqual([1000, 1000]);
    for (let request = 0; request < 50; request++) expect((await sendRequest(alcove, "/h/none")).status).toBe(404);
    await openPlan(page, `${alcove.url}/h/flat`);
    await dragTo(page, [100, 100], [300, 200]);
    await expect(page.getByText("The disk is full").first()).toBeVisible();

    disk.free();
    await dragTo(page, [100, 100], [200, 200]);
    await expect.poll(getPosition).not.toEqual([1000, 1000]);
    await expect(page.locator(".saved")).toHaveText("Saved");
  });

  test("that is full, an upload, a backup and a restore are refused and leave nothing behind", async ({ stopped: alcove }) => {
    await alcove.start();
    const backup = await assertBackupRestores(alcove);
    await alcove.call("update_item", { item: "Kept", name: "Later" });
    disk.fill();
    const files = disk.shell("ls");
    expect((await sendRequest(alcove, "/h/flat/import/trace", { body: ONE_PIXEL_PNG })).text).toContain("The disk is full");
    expect((await alcove.run("backup", join(alcove.data, "backup.db"))).stderr).toMatch(/backup.db cannot be written.*disk is full/);
    expect((await alcove.run("restore", backup)).stderr).toContain("disk is full");
    expect([disk.shell("ls"), await listItemNames(alcove)]).toEqual([files, ["Later"]]);
    expect((await sendRequest(alcove, "/h/flat/export/alcove")).text).toContain("Later");

    await alcove.stop();
    disk.free();
    expect(await listItemNames(alcove)).toEqual(["Later"]);
    expect((await alcove.run("restore", backup)).code).toBe(0);
    expect(await listItemNames(alcove)).toEqual(["Kept"]);
  });

  for (const signal of ["SIGTERM", "SIGKILL"]) {
    test(`that is full or read-only at the start, after ${signal}, it says so and can still be backed up`, async ({ stopped: alcove }) => {
      await alcove.start();
      await alcove.call("update_home", { north: 30 });
      await alcove.stop(signal);
      disk.remount("ro");
      expect((await alcove.run("serve", "--port", "0")).stderr).toMatch(/cannot be written to: Read-only/);
      const backup = await assertBackupRestores(alcove);
      expect((await alcove.run("restore", backup)).stderr).toContain("cannot be written to");
      disk.remount("rw");

      disk.shell("rm -f server.json");
      disk.fill();
      expect((await alcove.run("serve", "--port", "0")).stderr).toMatch(/disk is full|No space left/);
      disk.fill();
      expect((await alcove.run("restore", backup)).stderr).toContain("disk is full");
      await assertBackupRestores(alcove);
      expect((await otherInstance.document()).settings.north).toBe(30);
      disk.free();
      await alcove.start();
      expect(await listItemNames(alcove)).toEqual(["Kept"]);
    });
  }
});

test("a data directory that becomes read-only keeps its edits, and is named in the next start's error", async ({ stopped: alcove }) => {
  // Without this root may write anywhere.
  if (process.getuid() === 0) alcove.commandPrefix = ["setpriv", "--bounding-set=-dac_override"];
  const setMode = (mode) => [...readdirSync(alcove.data), ""].forEach((file) => chmodSync(join(alcove.data, file), mode));
  await alcove.importFlat();
  const tab = await Tab.open((await alcove.start()).url, "flat");
  setMode(0o500);
  await tab.call("place_furniture", buildChairInput("Saved"));
  await alcove.stop("SIGTERM");
  const { stderr } = await alcove.run("serve", "--port", "0");
  setMode(0o700);
  expect(stderr).toContain(`${alcove.data} cannot be written to: Permission denied`);
  expect(await listItemNames(alcove)).toEqual(["Saved"]);
});

test("processes share one data directory", async ({ stopped: alcove }) => {
  await alcove.importFlat();
  const placeChair = (x_cm) => alcove.call("place_furniture", { kind: "chair", x_cm, y_cm: 100 });
  await Promise.all([placeChair(100), placeChair(200), alcove.start(), placeChair(300), placeChair(400)]);
  expect(await listItemNames(alcove)).toHaveLength(4);
  expect((await alcove.run("serve", "--port", "0")).stderr).toContain(`already, at ${alcove.url}`);
});

test("an erased home leaves no trace in the data directory", async ({ alcove }) => {
  await alcove.importFlat();
  await alcove.call("place_furniture", buildChairInput("A very private name"));
  const getStatus = async (path, method = "POST") => (await fetch(`${alcove.url}/api/homes/flat${path}`, { method })).status;
  expect(await getStatus("/erase")).toBe(400);
  await getStatus("", "DELETE");
  await getStatus("/restore");
  expect(await listItemNames(alcove)).toEqual(["A very private name"]);
  await getStatus("", "DELETE");
  await getStatus("/erase");
  for (const file of readdirSync(alcove.data)) expect(readFileSync(join(alcove.data, file)).includes("very private"), file).toBe(false);
});
