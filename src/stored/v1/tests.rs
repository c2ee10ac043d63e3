use super::super::StoredJob;
use super::{migrated, with_floors_spelled_out};

fn job(words: &str) -> StoredJob {
    StoredJob(words.split(' ').map(str::to_owned).collect())
}

#[test]
fn a_slash_rounded_down_just_between_integers() {
    for today in [
        "survivor -n=9 -p=n//2..2*n//3:n//4 --rule=ceil(left//2) --shard=1/2",
        "survivor --input=a/b.csv --counts=@c/d --map=n=a/b --file-hash=a/b.csv=00",
        "survivor --where=1.0//2+2.5e1//2+10e-1//2+0.0//2>1.5/2+1e-1/2+2.55e1/2",
        "survivor --where=ratio(p,n)/2<floor(ratio(p,n))//2&&sqrt(n)/2<n//2*sqrt(n)/3",
        "survivor --where=2^(n//2)%n//3==2^0.5/2+2^-1^2//3-1.5^2/2+-n//2",
        "survivor --where=if(1.5>n,1,2)//2<if(n>1,1,0.5)/2||max(1,n,2)//2<min(1,n,0.5)/2",
        "survivor --add=r=ratio(p,n) --add=s=r/2 --add=k=numerator(s)//2 --where=s/k>k//2",
        "survivor --add=x=log(n) --summary=mean(n),max(n),sum(x) --having=mean_n/2+max_n//2>sum_x/2+count//2",
        "shuffle -n=9 --kind=faro-out,cut:n//2,given:2,3,1",
    ] {
        assert_eq!(migrated(&job(&today.replace("//", "/"))).unwrap(), job(today));
        assert_eq!(migrated(&job(today)).unwrap(), job(today));
    }
}

#[test]
fn a_list_stays_a_list() {
    let today = migrated(&job("survivor -n=1..65,536 --counts=3,1,200")).unwrap();
    assert_eq!(today.0[1..], ["-n=1..65, 536", "--counts=3,1,200"]);
}

#[test]
fn a_command_is_its_migrated_job_just_where_it_has_kept_its_meaning() {
    let is_same = |word: &str| {
        let typed = job(&format!("least-step --add=r=ratio(p,n) {word}"));
        with_floors_spelled_out(&migrated(&typed).unwrap()) == with_floors_spelled_out(&typed)
    };
    let kept = "--keep=1..n/2 -p=2..2*n/3+1:2 -p=1..1+n/2/3,n -p=1..min(n/2,9) --rule=floor(left/2) \
        --where=p>n/2 --where=n/2>=p+1 --where=r/2>1 --add=h=isqrt(n/2)";
    let changed = "--keep=n/2..n -p=n/2 -p=1..n-n/2 -p=1..n/2*2 -p=1..n/2+n/3 -p=1..n:n/2 \
        -p=1..n/2/-1 --rule=ceil(left/2) --where=p>=n/2 --where=p/n<=3 --where=r>n/2 --add=h=n/2";
    kept.split(' ').for_each(|word| assert!(is_same(word), "{word}"));
    changed.split(' ').for_each(|word| assert!(!is_same(word), "{word}"));
}

#[test]
fn words_that_no_release_wrote_are_refused() {
    for word in ["-n=(1/2".to_owned(), format!("-n={}1", "-".repeat(100_000))] {
        assert!(migrated(&job(&format!("survivor {word}"))).is_err());
    }
}
