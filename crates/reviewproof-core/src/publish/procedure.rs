//! The order of the work: read, check, then write. Whatever is cut off, the next run reads what was
//! done and does the rest.

use super::api::{Earlier, ForgeApi};
use super::author::{Author, Note};
use super::conversation::{Conversation, Flow, Refusal};
use super::outcome::{Publication, PublicationState};
use super::writer::{Stop, Writer};
use crate::findings::remember::posted;
use crate::findings::render::review::Review;
use crate::findings::render::{self, annotations};
use crate::findings::{Call, EarlierState, Judge};
use crate::{Diagnostic, Error, codes};

/// Gives nothing if an input has faults.
pub(super) fn publish<'a, A: ForgeApi<'a>>(
    forge: &'a Conversation<'a>,
    call: Call<'_>,
) -> Flow<Option<Publication>> {
    let api = A::open(forge)?;
    let account = match forge.target.account {
        Some(account) => account.to_owned(),
        None => A::account(forge)?.map_err(unknown_account)?,
    };
    let author = Author { account, name: forge.target.name };
    let Earlier { notes: mut own, cleanup } = api.earlier(&author)?;
    own.retain(|note| author.wrote(note));

    let (marked, mut posted): (Vec<&Note>, Vec<_>) =
        own.iter().filter_map(|note| Some((note, note.posted()?))).unzip();
    posted.extend(posted::read(&call.given.posted, call.faults)?);
    let Some(checked) = call.check(&posted, Judge::None)? else { return Ok(None) };
    let states = marked.iter().zip(&checked.result.earlier);
    let changed = states.filter(|(_, it)| it.state == EarlierState::CodeChanged);
    let outdated: Vec<_> = changed.filter_map(|(note, _)| note.thread.as_deref()).collect();

    let signature = author.signature();
    let review = Review { signature: &signature, ..Review::new(&checked, call) };
    let mut done = Publication::new(PublicationState::Published, author.account.clone());
    let writer =
        Writer { forge, api, review: &review, author: &author, own: &own, done: &mut done };
    let fallback = match writer.write(cleanup, &outdated) {
        Ok(()) => None,
        Err(Stop::Halt(halt)) => return Err(halt),
        Err(Stop::Forbidden(Refusal { message, .. })) => {
            let help = "give the token the right to write to pull requests; a fork's has none";
            call.faults.report(Diagnostic::new(codes::NO_WRITE_ACCESS, message).help(help));
            Some((annotations::commands(&checked), review.page()?))
        }
    };

    done.check = render::result(checked, call)?;
    if let Some((annotations, page)) = fallback {
        done.state = PublicationState::ReadOnly;
        (done.check.annotations, done.check.markdown) = (Some(annotations), Some(page));
    }
    if let Some(planned) = forge.end()? {
        (done.state, done.planned) = (PublicationState::DryRun, planned);
    }
    Ok(Some(done))
}

fn unknown_account(Refusal { message, .. }: Refusal) -> Error {
    Diagnostic::new(codes::FORGE_REFUSED, format!("the token's account is unknown: {message}"))
        .input("account")
        .help("give a valid token, and `account` if that may not read its own user")
        .into()
}
