// Sets up a private Python environment with the wheel that the extension carries.
import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import * as fs from "node:fs/promises";
import * as path from "node:path";
import * as vscode from "vscode";

const WINDOWS = process.platform === "win32";
const DAY = 24 * 60 * 60 * 1000;

/** A problem that the student can mend, perhaps with the help of a page. */
export class SetupError extends Error {
  constructor(
    message: string,
    readonly page?: string,
  ) {
    super(message);
  }
}

/** The words that start `unstuck`, after installing it if need be. */
export async function serverCommand(context: vscode.ExtensionContext, log: vscode.OutputChannel): Promise<string[]> {
  const storage = context.globalStorageUri.fsPath;
  await fs.mkdir(storage, { recursive: true });
  const configured = vscode.workspace.getConfiguration("unstuck").get<string>("serverPath");
  if (configured) {
    if (path.isAbsolute(configured) && !existsSync(configured)) {
      throw new SetupError(`The setting unstuck.serverPath names ${configured}, which does not exist.`);
    }
    return [configured];
  }
  const wheel = await carriedWheel(context);
  const prefix = `server-${createHash("sha256")
    .update(await fs.readFile(wheel))
    .digest("hex")
    .slice(0, 8)}-`;
  const present = (await fs.readdir(storage)).map((name) => path.join(storage, name));
  const folder =
    present.find((found) => path.basename(found).startsWith(prefix) && isReady(found)) ??
    (await vscode.window.withProgress(
      { location: vscode.ProgressLocation.Notification, title: "Setting up Unstuck (once)" },
      (progress) => install(wheel, path.join(storage, prefix), log, (message) => progress.report({ message })),
    ));
  void removeStale(present.filter((found) => found !== folder));
  // -P keeps the current folder off Python's module path.
  return [pythonIn(folder), "-P", "-m", "unstuck"];
}

async function carriedWheel(context: vscode.ExtensionContext): Promise<string> {
  const folder = context.asAbsolutePath("dist");
  const name = (await fs.readdir(folder)).find((found) => found.endsWith(".whl"));
  if (!name) {
    throw new SetupError("This build of the extension carries no server. Set unstuck.serverPath.");
  }
  return path.join(folder, name);
}

/** Each attempt has a folder of its own, so two windows, or one that is closed half-way, spoil nothing. */
async function install(
  wheel: string,
  prefix: string,
  log: vscode.OutputChannel,
  report: (message: string) => void,
): Promise<string> {
  const cwd = path.dirname(prefix);
  const python = await findPython(cwd);
  const folder = await fs.mkdtemp(prefix);
  const onOutput = (text: string) => {
    log.append(text);
    const fetching = /^Collecting ([\w-]+)/m.exec(text)?.[1];
    if (fetching ?? text.includes("Installing collected")) {
      report(fetching ? `downloading ${fetching}` : "installing");
    }
  };
  try {
    report("preparing Python");
    if (!(await succeeds([...python, "-I", "-m", "venv", folder], cwd, onOutput))) {
      const advice = process.platform === "linux" ? " On Debian or Ubuntu, run: sudo apt install python3-venv" : "";
      throw new SetupError(`Python could not create an environment for Unstuck.${advice}`);
    }
    const pip = ["-I", "-m", "pip", "install", "--no-input", "--disable-pip-version-check", "--only-binary=:all:"];
    if (!(await succeeds([pythonIn(folder), ...pip, wheel], cwd, onOutput))) {
      throw new SetupError(
        "Unstuck's libraries could not be installed. This step needs the internet and 250 MB of disk.",
      );
    }
    // An update gets a new environment, so these 20 MB are never needed again.
    await succeeds([pythonIn(folder), "-I", "-m", "pip", "uninstall", "--yes", "pip", "setuptools"], cwd);
    await fs.writeFile(path.join(folder, "ready"), "");
    return folder;
  } catch (error) {
    await fs.rm(folder, { recursive: true, force: true });
    throw error;
  }
}

async function findPython(cwd: string): Promise<string[]> {
  const configured = vscode.workspace.getConfiguration("unstuck").get<string>("pythonPath");
  const names = ["python3", "python3.14", "python3.13", "python3.12", "python3.11", "python"];
  // An editor started from the macOS Dock may not have these folders on its PATH.
  const usual = WINDOWS
    ? [["py", "-3"], ["python"], ["python3"]]
    : [...names, "/opt/homebrew/bin/python3", "/usr/local/bin/python3"].map((name) => [name]);
  for (const python of configured ? [[configured]] : usual) {
    if (await succeeds([...python, "-I", "-c", "import sys; sys.exit(sys.version_info < (3, 11))"], cwd)) {
      return python;
    }
  }
  throw new SetupError(
    configured
      ? `The setting unstuck.pythonPath names ${configured}, which is not Python 3.11 or later.`
      : "Unstuck needs Python 3.11 or later, and none was found. Install it, then try again.",
    "https://www.python.org/downloads/",
  );
}

function succeeds([program = "", ...args]: string[], cwd: string, onOutput?: (text: string) => void): Promise<boolean> {
  return new Promise((resolve) => {
    const child = spawn(program, args, { cwd, windowsHide: true, stdio: ["ignore", "pipe", "pipe"] });
    for (const stream of [child.stdout, child.stderr]) {
      stream.on("data", (data: Buffer) => onOutput?.(data.toString()));
    }
    child.on("error", () => resolve(false));
    child.on("close", (code) => resolve(code === 0));
  });
}

function pythonIn(folder: string): string {
  return WINDOWS ? path.join(folder, "Scripts", "python.exe") : path.join(folder, "bin", "python");
}

function isReady(folder: string): boolean {
  return existsSync(path.join(folder, "ready")) && existsSync(pythonIn(folder));
}

/** Earlier versions, and attempts that never finished. A young folder may be another window's work in progress. */
async function removeStale(folders: string[]): Promise<void> {
  await Promise.allSettled(
    folders.map(async (folder) => {
      if (path.basename(folder).startsWith("server-") && Date.now() - (await fs.stat(folder)).mtimeMs > DAY) {
        await fs.rm(folder, { recursive: true, force: true });
      }
    }),
  );
}

/** The next start installs afresh. */
export async function uninstall(context: vscode.ExtensionContext): Promise<void> {
  const storage = context.globalStorageUri.fsPath;
  for (const name of await fs.readdir(storage)) {
    if (name.startsWith("server-")) {
      await fs.rm(path.join(storage, name), { recursive: true, force: true });
    }
  }
}
