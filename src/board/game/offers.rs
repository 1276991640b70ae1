//! What passes between the players: offers, chat and names.

use super::{
    limits,
    refusal::{Refusal, require},
    state::GameState,
    types::{ChatMessage, Ending, Mode, Offer, OfferKind, Role, are_alike, plain_text},
};
use crate::rules::Color;

/// The computer accepts a draw if it expects fewer points than this.
const DRAW_POINTS: f32 = 0.4;
/// After `STANDOFF_PLIES` with no ejection, it accepts one if it expects fewer than `STANDOFF_DRAW_POINTS`.
const STANDOFF_PLIES: u32 = 60;
const STANDOFF_DRAW_POINTS: f32 = 0.6;

impl GameState {
    pub(super) fn offer(&mut self, role: Role, kind: OfferKind) -> Result<(), Refusal> {
        let mode = self.meta.mode;
        match kind {
            OfferKind::Takeback => {
                require(mode == Mode::Remote && self.undo_target(role).is_some(), "You have no move to take back.")?
            }
            OfferKind::Draw => require(self.is_in_play(), "There is no game to draw.")?,
            OfferKind::Rematch => {
                require(mode != Mode::Analysis && !self.is_in_play(), "A rematch follows a finished game.")?;
                if mode != Mode::Remote || self.meta.next_game.is_some() {
                    self.transient.is_rematch_agreed = self.meta.next_game.is_none();
                    return Ok(());
                }
            }
        }
        self.meta.offers_made = self.meta.offers_made.wrapping_add(1);
        let offer = Offer { kind, by: self.side_of(role)?, number: self.meta.offers_made };
        let is_mutual = self.meta.offer.is_some_and(|open| open.kind == kind && open.by != offer.by);
        self.meta.declined = None;
        match mode {
            Mode::Remote if !is_mutual || kind == OfferKind::Takeback => self.meta.offer = Some(offer),
            Mode::Computer if !self.would_computer_draw() => self.meta.declined = Some(offer),
            _ => self.accept(offer),
        }
        Ok(())
    }

    fn would_computer_draw(&self) -> bool {
        let is_stuck = self.moves.tree.position(self.head).quiet_plies >= STANDOFF_PLIES;
        self.transient
            .expected_points
            .is_some_and(|points| points < if is_stuck { STANDOFF_DRAW_POINTS } else { DRAW_POINTS })
    }

    pub(super) fn answer(&mut self, role: Role, kind: OfferKind, is_accepted: bool) -> Result<(), Refusal> {
        let own = self.side_of(role)?;
        let open = self.meta.offer.take().filter(|offer| offer.kind == kind && offer.by != own);
        let offer = open.ok_or("Your opponent has not asked for that.")?;
        match is_accepted {
            true => self.accept(offer),
            false => self.meta.declined = Some(offer),
        }
        Ok(())
    }

    fn accept(&mut self, offer: Offer) {
        self.meta.offer = None;
        match offer.kind {
            OfferKind::Takeback => {
                self.take_back_to(self.last_turn_of(offer.by).unwrap_or(self.head));
                // Redoing would need consent too.
                self.tip = self.head;
            }
            OfferKind::Draw => self.declare_result(Ending::new(None, Ending::AGREEMENT)),
            OfferKind::Rematch => self.transient.is_rematch_agreed = true,
        }
    }

    pub(super) fn withdraw(&mut self, role: Role) -> Result<(), Refusal> {
        let own = self.side_of(role)?;
        require(self.meta.offer.take().is_some_and(|offer| offer.by == own), "You have no offer to withdraw.")
    }

    /// Moving declines the opponent's offer, and withdraws one's own take-back.
    pub(super) fn expire_offers(&mut self, mover: Color) {
        let declined = self.meta.offer.take_if(|offer| offer.by != mover);
        self.meta.declined = declined.or(self.meta.declined.filter(|offer| offer.by != mover));
        self.meta.offer.take_if(|offer| offer.kind == OfferKind::Takeback);
    }

    pub(super) fn say(&mut self, role: Role, text: &str, reference: Option<String>) -> Result<(), Refusal> {
        let side = self.side_of(role)?;
        let chat = &mut self.meta.chat;
        if reference.is_some() && chat.iter().any(|said| said.side == side && said.reference == reference) {
            return Ok(());
        }
        require(
            chat.len() < limits::CHAT_MESSAGES,
            format!("The chat is full, at {} messages.", limits::CHAT_MESSAGES),
        )?;
        chat.push(ChatMessage { side, text: plain_text(text, "message", limits::CHAT_LENGTH)?, reference });
        Ok(())
    }

    pub(super) fn rename(&mut self, role: Role, name: &str) -> Result<(), Refusal> {
        let side = self.side_of(role)?;
        let name = plain_text(name, "name", limits::NAME_LENGTH)?;
        require(!are_alike(&name, &self.meta.names[(!side).index()]), "The other player has that name.")?;
        self.meta.names[side.index()] = name;
        Ok(())
    }
}
