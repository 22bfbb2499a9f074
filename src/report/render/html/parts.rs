//! Small pieces that several sections of the page share.

use maud::{Html, html};

use crate::report::render::safe_text::shown;
use crate::report::{Finding, Verdict};

pub fn badge(verdict: Verdict) -> Html {
    let sign = match verdict {
        Verdict::Pass => "✓",
        Verdict::Warn => "!",
        Verdict::Fail => "✕",
    };
    html! { span class={ "badge " (verdict) } { (sign) " " (verdict) } }
}

/// A key's name, free to break between its levels.
pub fn name(name: &str) -> Html {
    html! { code { @for level in shown(name).split_inclusive(',') { (level) wbr; } } }
}

pub fn bullets<'a>(lines: impl IntoIterator<Item = &'a String>) -> Html {
    html! { ul { @for line in lines { li { (shown(line)) } } } }
}

pub fn finding(finding: &Finding, extra: Option<String>) -> Html {
    html! {
        div class={ "finding " (finding.severity) } {
            p { b { (finding.severity) } " " code { (finding.rule.name()) } }
            p { (shown(&finding.message)) }
            @if let Some(extra) = extra { p.quiet { (shown(&extra)) } }
            p.quiet { (shown(&finding.remedy)) }
        }
    }
}
