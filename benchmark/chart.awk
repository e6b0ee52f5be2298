# Draws the ratios in plinthos-benchmark's output as an SVG bar chart:
#   build/bin/plinthos-benchmark | awk -f benchmark/chart.awk > ratios.svg
BEGIN { left = 230; span = 300; pitch = 22; top = 30; most = 1 }

NF >= 13 && $10 ~ /^[0-9.]+$/ && $11 ~ /^[0-9.]+$/ {
  name[++rows] = $1
  gsub(/&/, "\\&amp;", name[rows])
  gsub(/</, "\\&lt;", name[rows])
  ratio[rows] = $11
  label[rows] = sprintf("%.1f×: %.1f against %.1f ms", $11, $4, $10)
  if ($11 > most) most = $11
}

END {
  if (!rows) {
    print "chart.awk: no case has a ratio; give plinthos-benchmark the peers' times" > "/dev/stderr"
    exit 1
  }
  height = top + pitch * rows + 8
  printf "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d'", left + span + 190, height
  print " font-family='sans-serif' font-size='12'>\n<rect width='100%' height='100%' fill='white'/>"
  printf "<text x='%d' y='18'>The faster peer's time over Plinthos's (dashed: equal)</text>\n", left
  for (k = 1; k <= rows; ++k) {
    y = top + pitch * (k - 1)
    width = span * ratio[k] / most
    printf "<text x='%d' y='%d' text-anchor='end'>%s</text>\n", left - 6, y + 12, name[k]
    printf "<rect x='%d' y='%d' width='%.1f' height='16' fill='#4477aa'/>\n", left, y, width
    printf "<text x='%.1f' y='%d'>%s</text>\n", left + width + 6, y + 12, label[k]
  }
  printf "<path d='M%.1f %dV%d' stroke='black' stroke-dasharray='3'/>\n</svg>\n",
         left + span / most, top - 4, height - 8
}
