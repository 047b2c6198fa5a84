// Bundles the extension into dist/ with the examples. With --wheel, adds the server that it installs.
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, rmSync } from "node:fs";
import { resolve } from "node:path";
import { buildSync } from "esbuild";

rmSync("dist", { recursive: true, force: true });
buildSync({
  entryPoints: ["src/extension.ts"],
  outfile: "dist/extension.js",
  bundle: true,
  minify: true,
  platform: "node",
  target: "node20",
  external: ["vscode"],
});
cpSync("../examples", "dist/examples", { recursive: true });

if (process.argv.includes("--wheel")) {
  const windows = process.platform === "win32";
  const own = resolve(windows ? "../.venv/Scripts/python.exe" : "../.venv/bin/python");
  const python = existsSync(own) ? own : windows ? "python" : "python3";
  execFileSync(python, ["-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", "dist", ".."], {
    stdio: "inherit",
  });
}
