title: Drawing with turtle
