#!/bin/sh
# Simulates an oven under a PID controller, and prints how badly it follows a step
# of 100 degrees. Cultivar runs this in a folder that holds params.json.
export LC_ALL=C
tr -d '{}" ' < params.json | tr ',' '\n' | awk -F: '
{ p[$1] = $2 }
END {
  dt = 0.1; target = 100; delay = 20
  for (step = 0; step < 2000; step++) {
    # The sensor is late, and picks up ripple from the mains.
    history[step] = oven
    reading = (step >= delay ? history[step - delay] : 0) + 0.3 * sin(2.1 * step)
    before = filtered
    filtered += (reading - filtered) / p["filter_samples"]
    error = target - filtered

    wanted = p["gain"] * (error + integral / p["integral_time"] - p["derivative_time"] * (filtered - before) / dt)
    power = wanted > 100 ? 100 : (wanted < 0 ? 0 : wanted)
    if (p["anti_windup"] == "back_calculation") integral += (power - wanted) / p["gain"] * dt
    if (p["anti_windup"] != "clamp" || power == wanted) integral += error * dt

    element += (2 * power - element) * dt / 6
    oven += (element - oven) * dt / 25

    tracking += (oven > target ? oven - target : target - oven) * dt
    wear += (power > last ? power - last : last - power)
    last = power
    if (oven - target > overshoot) overshoot = oven - target
  }
  printf "{\"fitness\": %.6f, \"metrics\": {\"overshoot\": %.3f, \"wear\": %.1f}}\n",
    tracking / 100 + overshoot / 2 + wear / 500, overshoot, wear
}'
