import { ShownOnce } from "../account/ShownOnce";

export const NEW_LINK_EFFECT =
  "For somebody who has lost their password. Opening the link clears the password and any binding to the identity provider, signs out their other browsers and revokes their API tokens.";

export function AccountLink({ url, onDone }: { url: string; onDone(): void }) {
  return (
    <ShownOnce
      label="Sign-in link"
      secret={new URL(url, location.origin).href}
      advice="Send it to them yourself. Whoever opens it gets the account. It works once, within 7 days."
      onDone={onDone}
    />
  );
}
