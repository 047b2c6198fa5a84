// Notifications whose words may quote a student's file or a class server.
import * as vscode from "vscode";
import { MessageType, type ShowMessageParams } from "vscode-languageclient/node";

/** A notification would turn [text](command:...) into a link that runs a command. */
export function plain(text: string): string {
  return text.replaceAll("](", "]\u200b(");
}

export function messageOf(error: unknown): string {
  return plain(error instanceof Error ? error.message : String(error));
}

export function showMessage({ type, message }: ShowMessageParams): void {
  if (type === MessageType.Error) {
    void vscode.window.showErrorMessage(plain(message));
  } else if (type === MessageType.Warning) {
    void vscode.window.showWarningMessage(plain(message));
  } else {
    void vscode.window.showInformationMessage(plain(message));
  }
}
