// The usual C and Java extensions underline the same errors again. Offer, once, to turn theirs off.
import * as vscode from "vscode";

const OTHERS: Record<string, { id: string; name: string; setting: string; off: unknown } | undefined> = {
  c: { id: "ms-vscode.cpptools", name: "C/C++", setting: "C_Cpp.errorSquiggles", off: "disabled" },
  java: { id: "redhat.java", name: "Java", setting: "java.diagnostic.filter", off: ["**/*.java"] },
};

export async function offerToTurnOffDoubles(language: string, memory: vscode.Memento): Promise<void> {
  const other = OTHERS[language];
  if (!other || !vscode.extensions.getExtension(other.id) || memory.get(other.id)) {
    return;
  }
  const settings = vscode.workspace.getConfiguration();
  if (!settings.has(other.setting) || JSON.stringify(settings.get(other.setting)) === JSON.stringify(other.off)) {
    return;
  }
  await memory.update(other.id, true);
  const inFolder = vscode.workspace.workspaceFolders !== undefined;
  const turnOff = inFolder ? "Turn Off in This Folder" : "Turn Off";
  const question = `The ${other.name} extension underlines errors too, so each shows twice. Turn off its squiggles?`;
  if ((await vscode.window.showInformationMessage(question, turnOff, "Keep Both")) === turnOff) {
    await settings.update(other.setting, other.off, !inFolder);
  }
}
