// The client shows things and forwards the editor's events. Every decision is the server's.
import * as vscode from "vscode";
import { registerCommands } from "./commands";
import { offerToTurnOffDoubles } from "./doubles";
import { watchActivity } from "./editors";
import { provideVersions } from "./history";
import { watchRuns } from "./runs";
import { Server } from "./server";
import { StatusBar } from "./status";

const RESTART_SETTINGS = ["serverPath", "pythonPath", "cCompiler", "javaCompiler"];
let running: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const server = (running = new Server(context));
  const status = new StatusBar(server);
  const offer = ({ languageId }: vscode.TextDocument) => offerToTurnOffDoubles(languageId, context.workspaceState);
  context.subscriptions.push(
    server.log,
    status,
    provideVersions(server),
    ...registerCommands(context, server, status),
    ...watchActivity(server),
    ...watchRuns(server),
    vscode.workspace.onDidOpenTextDocument(offer),
    vscode.workspace.onDidChangeConfiguration((event) => {
      if (RESTART_SETTINGS.some((name) => event.affectsConfiguration(`unstuck.${name}`))) {
        server.restart();
      } else if (event.affectsConfiguration("unstuck.help")) {
        const help = vscode.workspace.getConfiguration("unstuck").get("help");
        server.notify("workspace/didChangeConfiguration", { settings: { unstuck: { help } } });
      }
    }),
  );
  server.restart();
  vscode.workspace.textDocuments.forEach((document) => void offer(document));
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}
