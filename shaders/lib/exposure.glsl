// The factor from radiance to the picture's scale.
float exposure_scale(Read_float metered_ev) {
    return exp2(tweaks.exposure.ev + (tweaks.exposure.mode == EXPOSURE_MODE_MANUAL ? 0.0 : AT(metered_ev, 0)));
}
