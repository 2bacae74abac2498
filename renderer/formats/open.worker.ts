import { messageOf } from '../profile/errors';
import type { Recording } from '../profile/study';
import { openRecording } from './open';

export type OpenRequest = Parameters<typeof openRecording>;
export type OpenReply = { recording: Recording } | { refusal: string };

function reply(request: OpenRequest): OpenReply {
  try {
    return { recording: openRecording(...request) };
  } catch (error) {
    return { refusal: messageOf(error) };
  }
}

self.onmessage = ({ data }: MessageEvent<OpenRequest>): void => self.postMessage(reply(data));
