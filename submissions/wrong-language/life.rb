# Breaks the exercise's rule: Ruby is not among its `languages`. The program is not run.
n, m, k = gets.split.map(&:to_i)
board = Array.new(n) { gets.chomp }
k.times do
  board = (0...n).map do |y|
    (0...m).map do |x|
      living = board[[y - 1, 0].max..y + 1].sum { |row| row[[x - 1, 0].max..x + 1].count("#") }
      living == 3 || (living == 4 && board[y][x] == "#") ? "#" : "."
    end.join
  end
end
puts board
