export function copyPng(bytes: Uint8Array<ArrayBuffer>): Promise<void> {
  return navigator.clipboard.write([
    new ClipboardItem({ 'image/png': new Blob([bytes], { type: 'image/png' }) }),
  ]);
}

export function copyText(text: string): Promise<void> {
  return navigator.clipboard.writeText(text);
}
