//! What all pages have in common.

use maud::{DOCTYPE, Markup, PreEscaped, html};

/// The style and the scripts of one kind of page.
pub(super) struct Assets {
    pub style: &'static str,
    pub scripts: &'static [&'static str],
}

/// Wraps `body` in a complete HTML page. Its Content Security Policy forbids all network requests, even if a
/// name from the data were to inject markup.
pub(super) fn frame(title: &str, assets: &Assets, body: &Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:";
                link rel="icon" href="data:,";
                title { (title) }
                style { (PreEscaped(include_str!("assets/page.css"))) (PreEscaped(assets.style)) }
            }
            body {
                main { h1 { (title) } (body) }
                @for source in assets.scripts { script { (PreEscaped(source)) } }
            }
        }
    };
    page.into_string() + "\n"
}
