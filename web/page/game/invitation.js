// The links that bring a friend to a game.

/** @import { Session } from "./session.js" */
import { copy } from "../dialogs.js";
import { button, div, html } from "../dom.js";
import { gameLink } from "../navigation.js";

const isLocal = () => ["localhost", "127.0.0.1", "[::1]"].includes(location.hostname);

/**
 * @param {Session} session
 * @param {string | null} token Without one, the link is for watching.
 */
export function outsideLink({ id, game }, token) {
  return `${(isLocal() && game.outside_origin) || location.origin}/${gameLink(id, token)}`;
}

/** @param {Session} session */
export function invitation(session) {
  const field = html("input", {
    readOnly: true,
    value: `${outsideLink(session, session.game.invitation)}&invited`,
    ariaLabel: "Invitation link",
    className: "grow",
    onfocus: () => field.select(),
  });
  const isOnlyHere = isLocal() && !session.game.outside_origin;
  return div(
    "stack",
    "Send your friend their seat:",
    div(
      "row tight",
      field,
      button("Copy", () => copy(field.value, "Invitation"), { className: "primary" }),
    ),
    isOnlyHere &&
      div("quiet", "For now it works only on this computer. To let another one in, run: sumito board --listen 0.0.0.0"),
  );
}
