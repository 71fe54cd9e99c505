//! Life, against the rule written plainly.

use scanloop::Options;

#[test]
fn the_r_pentomino_matches_a_plain_life_on_the_same_torus() {
    const SIZE: usize = 24;
    let mut life = Options::new().param("size", SIZE as i64).load("life").unwrap();
    life.scan().unwrap();
    let mut board: Vec<bool> = life.get("board").unwrap();
    for _ in 0..200 {
        let crowd = |cell: usize| {
            let around = (0..9).filter(|&near| near != 4).map(|near| (cell / SIZE + near / 3, cell % SIZE + near % 3));
            around.filter(|(row, col)| board[(row + SIZE - 1) % SIZE * SIZE + (col + SIZE - 1) % SIZE]).count()
        };
        board = (0..SIZE * SIZE).map(|cell| crowd(cell) == 3 || (board[cell] && crowd(cell) == 2)).collect();
        life.scan().unwrap();
        assert_eq!(life.get::<Vec<bool>>("board").unwrap(), board);
    }
}
