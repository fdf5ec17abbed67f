import { toast } from "./widgets.js";

export function sleep(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/** Repeats a step until the signal aborts, while the tab can be seen. A lasting failure is reported once. */
export async function poll(signal, milliseconds, step) {
  let reported;
  for (await sleep(milliseconds); !signal.aborted; await sleep(milliseconds)) {
    try {
      if (!document.hidden) {
        await step();
        reported = undefined;
      }
    } catch (error) {
      if (error.message !== reported && !signal.aborted) {
        toast(error.message, "bad");
      }
      reported = error.message;
      if (error.status === 401) {
        return;
      }
    }
  }
}
