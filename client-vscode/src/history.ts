// The student's own history: what is recorded, earlier versions, and erasing it.
import * as path from "node:path";
import * as vscode from "vscode";
import { requireFile } from "./editors";
import type { RecordingStatus, Server } from "./server";

const SCHEME = "unstuck-history";

interface Version {
  id: string;
  label: string;
}

export function provideVersions(server: Server): vscode.Disposable {
  return vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    provideTextDocumentContent: async (uri) =>
      (await server.execute<{ text: string }>("unstuck.history.text", { id: uri.query })).text,
  });
}

/** Moving through the list shows each version beside the present text. */
export async function showHistory(server: Server): Promise<void> {
  const file = requireFile().uri;
  const versions = await server.execute<Version[]>("unstuck.history.versions", { uri: file.toString() });
  if (versions.length === 0) {
    void vscode.window.showInformationMessage("No earlier versions of this file are recorded.");
    return;
  }
  const compare = ({ id, label }: Version) => {
    const earlier = file.with({ scheme: SCHEME, query: id });
    const title = `${path.posix.basename(file.path)}: ${label} ↔ now`;
    return vscode.commands.executeCommand("vscode.diff", earlier, file, title, { preview: true, preserveFocus: true });
  };
  const chosen = await vscode.window.showQuickPick(versions, {
    title: "Earlier versions",
    onDidSelectItem: (item: Version) => compare(item),
  });
  if (!chosen) {
    await closeComparisons(file);
    return;
  }
  await compare(chosen);
  if (await vscode.window.showInformationMessage("Go back to this earlier version? You can undo this.", "Restore")) {
    await closeComparisons(file);
    await server.execute("unstuck.history.restore", { uri: file.toString(), id: chosen.id });
  }
}

async function closeComparisons(file: vscode.Uri): Promise<void> {
  await vscode.window.showTextDocument(file, { preview: false });
  const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
  await vscode.window.tabGroups.close(
    tabs.filter(({ input }) => input instanceof vscode.TabInputTextDiff && input.original.scheme === SCHEME),
  );
}

export async function showRecorded(server: Server): Promise<void> {
  const { summary } = await server.execute<RecordingStatus>("unstuck.history.status");
  await vscode.window.showInformationMessage("What Unstuck records", { modal: true, detail: summary });
}

export async function erase(server: Server): Promise<void> {
  const detail =
    "This erases every recorded version on this computer, and all that you have sent to your classes. " +
    "You leave those classes. Your files stay as they are. It cannot be undone.";
  if (await vscode.window.showWarningMessage("Erase your history?", { modal: true, detail }, "Erase")) {
    await server.execute("unstuck.history.erase", { confirmed: true });
  }
}
