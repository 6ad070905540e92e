// A real, small file system for one studio, in a user namespace of its own, so that it needs no root.
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";

export const canMount = spawnSync("unshare", ["-Urm", "mount", "-t", "tmpfs", "none", "/tmp"]).status === 0;

/**
 * Mounts an 8 MB tmpfs over the server's data directory. It lasts as long as this process, or until `unmount`.
 * @param {import("./alcove.js").Alcove} alcove
 */
export async function mountSmallDisk(alcove) {
  const namespaceProcess = spawn("unshare", ["-Urm", "sh", "-c", 'mount -t tmpfs -o size=8m none "$0" && echo && read line', alcove.data]);
  await once(namespaceProcess.stdout, "data");
  const nsenterArguments = ["--target", String(namespaceProcess.pid), "--user", "--mount", "--preserve-credentials"];
  alcove.commandPrefix = ["nsenter", ...nsenterArguments];
  /** @param {string} script */
  const shell = (script) => execFileSync("nsenter", [...nsenterArguments, "sh", "-c", `cd "$0" && ${script}`, alcove.data], { encoding: "utf8" });
  return {
    shell,
    fill: () => shell("cat /dev/zero >> filler 2> /dev/null || true"),
    free: () => shell("rm filler"),
    /** @param {"ro" | "rw"} mode */
    remount: (mode) => shell(`mount -o remount,bind,${mode} "$0"`),
    unmount: () => namespaceProcess.stdin.end(),
  };
}
