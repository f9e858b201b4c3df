/** The content security policy admits a `<style>` only with this, which the server makes for each page. */
export const styleNonce = document.querySelector<HTMLMetaElement>("meta[name=style-nonce]")?.nonce ?? "";

// Mantine locks scrolling with react-remove-scroll, which looks for it here.
Object.assign(window, { __webpack_nonce__: styleNonce });
