public class Greeting {
    public static void main(String[] args) {
        Scanner keyboard = new Scanner(System.in);
        System.out.print("What is your name? ");
        string name = keyboard.nextLine();
        System.out.println("Hello, " + name + "!");
    }
}
