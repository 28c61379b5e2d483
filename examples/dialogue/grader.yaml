title: A program that talks
