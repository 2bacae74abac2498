import type { Parcel } from '../../preload/contract';

/** Requests in flight, so that both processes are at work. */
const AT_ONCE = 3;

/** Collects a file's bytes from the main process. A parcel can be collected once. */
export async function collect({ id, size, pieceSize }: Parcel): Promise<Uint8Array<ArrayBuffer>> {
  const bytes = new Uint8Array(size);
  let asked = 0;
  const keepAsking = async (): Promise<void> => {
    while (asked < size) {
      const at = asked;
      asked += pieceSize;
      bytes.set(await window.gridfold.takePiece(id), at);
    }
  };
  await Promise.all(Array.from({ length: AT_ONCE }, keepAsking));
  return bytes;
}
