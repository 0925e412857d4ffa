//! Strips the quoted mail and signature that a mail program adds below a reply. Part of format 3: see
//! `reply.rs`.
//!
//! These are detected by shape, such as an address beside a date, so the mail's language does not matter.

use crate::base::text;

const AFTERTHOUGHTS: [&str; 12] =
    ["ps", "pps", "nb", "note", "btw", "also", "but", "except", "unless", "only", "not", "never"];
/// The fewest digits that count as a phone number. A date has fewer.
const PHONE_DIGITS: usize = 9;

/// The person's own words, and the number of lines dropped below them. `None` if the person's words may
/// continue inside or below the quoted mail.
pub fn without_tail(reply: &str) -> Option<(String, usize)> {
    let reply = text::clean(reply);
    let lines: Vec<&str> = reply.lines().collect();
    let header = (0..lines.len()).find(|&at| opens_mail(&lines[at..]));
    let mut end = header.unwrap_or(lines.len());
    // With no text above it, or after "Send it like this:", the quoted mail may be part of the answer.
    let above = lines[..end].iter().rfind(|line| !is_rule(line));
    if header.is_some() && above.is_none_or(|line| line.ends_with([':', '：'])) {
        return None;
    }
    let is_unsure =
        |line: &&str| has_address(line) && has_clock_time(line) || is_reply_subject(line);
    if lines[..end].iter().any(is_unsure) || has_words_among_quotes(&lines[end..]) {
        return None;
    }
    if let Some(signature) = (1..end).find(|&at| is_signature(&lines[at..end])) {
        if lines[signature + 1..end].iter().any(|line| may_go_on(line)) {
            return None;
        }
        end = signature;
        // After a line such as "Sign mails with:", what looks like a signature is part of the answer.
        if lines[..end].iter().rfind(|line| !line.is_empty())?.ends_with([':', '：']) {
            return None;
        }
    }
    while header.is_some() && end > 0 && is_rule(lines[end - 1]) {
        end -= 1;
    }
    let left_out = lines[end..].iter().filter(|line| !line.is_empty()).count();
    Some((lines[..end].join("\n").trim_end().to_owned(), left_out))
}

fn opens_mail(lines: &[&str]) -> bool {
    let first = lines[0].trim();
    // A long attribution is wrapped, often inside the address.
    let wrapped = lines.get(1).filter(|_| has_clock_time(first) && !first.ends_with('.'));
    is_attribution(first, &lines[1..])
        || wrapped.is_some_and(|second| is_attribution(&format!("{first} {second}"), &lines[2..]))
        || opens_header(lines)
        || !first.is_empty()
            && is_rule(first)
            && lines.get(1).is_some_and(|next| next.contains(':') && has_address(next))
}

/// "On 2 March 2026 at 09:15, Name <name@example.com> wrote:"
fn is_attribution(line: &str, below: &[&str]) -> bool {
    let is_above_quote =
        || below.iter().find(|line| !line.is_empty()).is_some_and(|line| is_quote(line));
    let is_dated = has_clock_time(line) || has_year(line);
    line.ends_with([':', '：'])
        && (has_address(line) && (is_dated || is_above_quote())
            || has_clock_time(line) && has_year(line) && is_above_quote()
            || line.ends_with(" wrote:") && (line.starts_with("On ") || has_address(line)))
}

/// Whether `lines` start with a mail header ("From: …", "Sent: …", "To: …"). A sender with a name and an
/// address needs one more field. Any other sender needs two more, including a date, a subject or a recipient.
fn opens_header(lines: &[&str]) -> bool {
    let is_field = |line: &&&str| {
        line.split_once([':', '：']).is_some_and(|(key, value)| {
            (1..=16).contains(&key.trim().chars().count()) && !value.trim().is_empty()
        })
    };
    let fields: Vec<&&str> = lines.iter().take(8).take_while(is_field).collect();
    let has_sender =
        lines[0].contains('@') || lines[0].trim_matches([' ', '*']).starts_with("From:");
    let tells_more = |line: &&&str| has_year(line) || has_address(line);
    let is_subject = |line: &&&str| line.trim_matches([' ', '*']).starts_with("Subject:");
    let is_named_sender = has_address(lines[0]) && lines[0].trim_end().ends_with('>');
    fields.len() >= 2 && is_named_sender
        || fields.len() >= 3
            && has_sender
            && fields[1..].iter().any(|line| tells_more(line) || is_subject(line))
}

/// "Subject: Re: fonts", in any language.
fn is_reply_subject(line: &str) -> bool {
    let mut parts = line.splitn(3, ':').map(str::trim);
    let is_prefix = |part: &str| ["re", "aw", "fw", "fwd"].contains(&&*part.to_lowercase());
    parts.next().is_some_and(|key| !key.contains(' '))
        && parts.next().is_some_and(is_prefix)
        && parts.next().is_some()
}

/// Whether unquoted words follow a quoted line, as when someone replies point by point.
fn has_words_among_quotes(tail: &[&str]) -> bool {
    let from_quote = tail.iter().skip_while(|line| !is_quote(line));
    from_quote.take_while(|line| **line != "--").any(|line| !line.is_empty() && !is_quote(line))
}

/// Whether a line in a signature may continue the answer, rather than be a name, title or address.
fn may_go_on(line: &str) -> bool {
    let line = line.trim();
    let first = line.split([' ', ':', ',']).next().unwrap_or_default().replace('.', "");
    let is_sentence = line.contains(' ') && line.starts_with(char::is_lowercase);
    is_sentence || AFTERTHOUGHTS.contains(&&*first.to_lowercase())
}

/// Whether `lines` are a signature: "--", "Sent from my …", or "Best," above a few lines of contact details.
fn is_signature(lines: &[&str]) -> bool {
    let is_last = lines[1..].iter().all(|line| is_rule(line));
    let is_phones = lines[0].starts_with("Sent from my ") && lines[0].split(' ').count() <= 6;
    let is_greeting = lines[0].ends_with(',') && lines[0].split(' ').count() <= 3;
    let is_contact =
        |line: &&str| line.contains('@') || line.matches(char::is_numeric).count() >= PHONE_DIGITS;
    let is_card = lines.len() <= 8
        && lines.iter().all(|line| line.split(' ').count() <= 10 && !line.ends_with('.'))
        && lines[1..].iter().skip(1).any(is_contact)
        // Text after the contact details is not part of the signature.
        && lines.iter().rfind(|line| !is_rule(line)).is_some_and(|last| is_contact(last) || may_go_on(last));
    lines[0] == "--" || is_greeting && is_card || is_last && is_phones && !lines[0].contains(',')
}

/// A blank line, or one such as "_____" or "-----Original Message-----".
fn is_rule(line: &str) -> bool {
    let line = line.trim();
    line.is_empty()
        || ["___", "---"].iter().any(|rule| line.starts_with(rule) && line.ends_with(rule))
}

fn is_quote(line: &str) -> bool {
    line.trim_start().starts_with('>')
}

/// Whether the line has an email address in angle brackets, or an address that GitHub has masked.
fn has_address(line: &str) -> bool {
    let bracketed =
        |rest: &str| rest.split_once('>').is_some_and(|(inside, _)| inside.contains('@'));
    line.contains("***@***") || line.split('<').skip(1).any(bracketed)
}

fn has_clock_time(line: &str) -> bool {
    let is_time = |bytes: &[u8]| matches!(bytes, [b'0'..=b'9', b':', b'0'..=b'5', b'0'..=b'9']);
    line.as_bytes().windows(4).any(is_time)
}

fn has_year(line: &str) -> bool {
    line.split(|c: char| !c.is_ascii_digit())
        .any(|digits| digits.len() == 4 && digits.starts_with("20"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quoted_mail_is_left_out_in_any_language() {
        for tail in [
            "\n\nOn Tue, 5 Jan 2027 at 14:02, Bot <bot@example.invalid> wrote:\n> Which one?\n\n-- \nKim",
            "\n\nOn Tue, Jan 5, 2027 at 2:02 PM Bot <\nbot@example.invalid> wrote:\n\n> Which one?",
            "\n\nAm 05.01.2027 um 14:02 schrieb Bot ***@***.***>:\n\nWhich one?",
            "\n\n2027年1月5日(火) 14:02 Bot <bot@example.invalid>:\n\n> Which one?",
            "\n\nBot <bot@example.invalid> writes:\n\n> Which one?",
            "\n\nOp 5 jan 2027 om 14:02 schreef bot:\n> Which one?",
            "\n\nSent from my phone\n\n> On Jan 5, 2027, at 14:02, Bot <bot@example.invalid> wrote:\n>\n> Which one?",
            "\r\n\r\n-----Ursprüngliche Nachricht-----\r\nVon: bot@example.invalid\r\nGesendet: 5. Januar 2027 14:02\r\nAn: Kim\r\n\r\nWhich one?",
            "\n\n**From:** Bot\n**Sent:** 5 January 2027 14:02\n**To:** Kim\n\nWhich one?",
            "\n-- \nKim\nPlatform team",
            "\n\nVon: Bot <bot@example.invalid>\nGesendet: Montag\nAn: Kim\n\nWelche?",
            "\nFrom: Bot <bot@example.invalid>\nSubject: Re: fonts",
            "\n\nBest,\nKim\nPlatform team | +44 7700 900123",
        ] {
            let (own, left_out) = without_tail(&format!("Lato.\nIn print too.{tail}")).unwrap();
            assert_eq!(own, "Lato.\nIn print too.", "{tail}");
            assert!(left_out > 1);
        }
    }

    #[test]
    fn a_line_of_the_answer_is_never_taken_for_one() {
        for answer in [
            "Yes.\nOn weekends, page @oncall first.",
            "Only where the load is\n> 80 percent.",
            "Mail the reports.\nFrom: reports@example.invalid\nTo: the customer\nFormat: PDF",
            "Two rules.\nFrom 2027, send these to ops@example.invalid:\n- alerts",
            "Use this footer.\n\n> Thanks for your order\n\nNothing else.",
            "Above.\n\n---",
            "Page by the hour.\nAt night,\nwrite to ops@example.invalid",
        ] {
            assert_eq!(without_tail(answer), Some((answer.to_owned(), 0)));
        }
    }

    #[test]
    fn words_below_a_quote_or_an_unknown_header_are_not_guessed_at() {
        for reply in [
            "Lato.\n\nOn 5 Jan 2027, Bot <bot@example.invalid> wrote:\n> Which one?\n\nBut not in print.",
            "Lato.\n\nBot <bot@example.invalid> 14:02, 5.1.\nWhich one?",
            "Send it so:\nFrom: shop@example.invalid\nTo: the buyer\nSubject: Your order\nNo Bcc.",
            "From: kim@example.invalid\nTo: Bot\nSubject: Fonts\n\nLato",
            "Sign mails with:\nThanks,\nThe shop\nhelp@example.invalid",
            "Lato\n\nThanks,\nKim\nkim@example.invalid\n\nPS: never in print",
            "Lato\n-- \nKim\nOnly on the web",
            "Lato\n--\nfor the web at least",
            "Subject: Re: fonts\nFrom: kim@example.invalid\n\n2",
        ] {
            assert_eq!(without_tail(reply), None);
        }
    }
}
