/* Grows a rod of four from each seed, and passes the news of its end back along it. */
void rule(Module *self, Event event)
{
    if (event.kind == ON_DOCK) {
        const int tip = self->state == STATE_free ? event.partner_state : self->state;
        if ((self->state == STATE_free) == (event.partner_state == STATE_free) ||
            tip > STATE_third) {
            release(self, event.connector);
        } else if (tip == STATE_third) {
            if (self->state == tip)
                send(self, CONNECTOR_west, 1);
            become(self, STATE_done);
        } else {
            become(self, self->state == tip ? STATE_inner : tip + 1);
        }
    } else if (event.kind == ON_MESSAGE) {
        self->state = STATE_done;
        send(self, CONNECTOR_west, 1);
    }
}
