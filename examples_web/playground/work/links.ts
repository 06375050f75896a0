// Share links. The project is in the fragment, which a browser sends to no server.
import { type Project, toProject } from "./project.js";

const VERSION = "1";
const LINK = /^#v(\d+)=(.*)$/;
/** A short link could otherwise inflate to more than a tab can hold. */
const MOST_BYTES = 4 << 20;

const toBase64Url = (bytes: Uint8Array) =>
  btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""))
    .replaceAll("+", "-")
    .replaceAll("/", "_")
    .replaceAll("=", "");

const fromBase64Url = (text: string) =>
  Uint8Array.from(atob(text.replaceAll("-", "+").replaceAll("_", "/")), (digit) => digit.charCodeAt(0));

function bounded(): TransformStream<Uint8Array, Uint8Array> {
  let size = 0;
  return new TransformStream({
    transform(chunk, controller) {
      if ((size += chunk.length) > MOST_BYTES) throw new RangeError("Too large");
      controller.enqueue(chunk);
    },
  });
}

export const isShareFragment = (fragment: string) => LINK.test(fragment);

export async function toFragment({ title, files }: Project): Promise<string> {
  const json = new Blob([JSON.stringify({ title, files })]);
  if (json.size > MOST_BYTES) throw new RangeError("This project is too large for a link.");
  const deflated = new Response(json.stream().pipeThrough(new CompressionStream("deflate-raw")));
  return `#v${VERSION}=${toBase64Url(new Uint8Array(await deflated.arrayBuffer()))}`;
}

/** Rejects with a message for the user. */
export async function fromFragment(fragment: string): Promise<Project> {
  const [, version, payload = ""] = LINK.exec(fragment) ?? [];
  if (version !== VERSION) throw new Error("This link is from a newer playground. Reload while online.");
  try {
    const json = new Blob([fromBase64Url(payload)])
      .stream()
      .pipeThrough(new DecompressionStream("deflate-raw"));
    return toProject(await new Response(json.pipeThrough(bounded())).json());
  } catch (cause) {
    throw new Error("This link is damaged. Perhaps only a part of it was copied.", { cause });
  }
}
