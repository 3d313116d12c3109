# BibTeX entries by key. `for` names the parts and datasets that an entry is cited for.

rendle2009bpr:
  for: [uniform, bpr, mf]
  author: Steffen Rendle and Christoph Freudenthaler and Zeno Gantner and Lars Schmidt-Thieme
  title: 'BPR: Bayesian Personalized Ranking from Implicit Feedback'
  booktitle: UAI
  year: 2009
mikolov2013distributed:
  for: [popularity]
  author: Tomas Mikolov and Ilya Sutskever and Kai Chen and Greg Corrado and Jeffrey Dean
  title: Distributed Representations of Words and Phrases and their Compositionality
  booktitle: NeurIPS
  year: 2013
wu2022effectiveness:
  for: [in-batch, softmax]
  author: Jiancan Wu and Xiang Wang and Xingyu Gao and Jiawei Chen and Hongcheng Fu and Tianyu
    Qiu and Xiangnan He
  title: On the Effectiveness of Sampled Softmax Loss for Item Recommendation
  journal: arXiv preprint arXiv:2201.02327
  year: 2022
yi2019sampling:
  for: [logq]
  author: Xinyang Yi and Ji Yang and Lichan Hong and Derek Zhiyuan Cheng and Lukasz Heldt and
    Aditee Kumthekar and Zhe Zhao and Li Wei and Ed Chi
  title: Sampling-Bias-Corrected Neural Modeling for Large Corpus Item Recommendations
  booktitle: RecSys
  year: 2019
yang2020mixed:
  for: [mixed]
  author: Ji Yang and Xinyang Yi and Derek Zhiyuan Cheng and Lichan Hong and Yang Li and Simon
    Xiaoming Wang and Taibai Xu and Ed H. Chi
  title: Mixed Negative Sampling for Learning Two-tower Neural Networks in Recommendations
  booktitle: WWW Companion
  year: 2020
khrylchenko2025correcting:
  for: [mixed]
  author: Kirill Khrylchenko and Vladimir Baikalov and Sergei Makeev and Artem Matveev and Sergei
    Liamaev
  title: 'Correcting the LogQ Correction: Revisiting Sampled Softmax for Large-Scale Retrieval'
  booktitle: RecSys
  year: 2025
lerer2019biggraph:
  for: [shared]
  author: Adam Lerer and Ledell Wu and Jiajun Shen and Timothee Lacroix and Luca Wehrstedt and
    Abhijit Bose and Alex Peysakhovich
  title: 'PyTorch-BigGraph: A Large-scale Graph Embedding System'
  booktitle: SysML
  year: 2019
yan2023reconciling:
  for: [sensei]
  author: Yuchen Yan and Baoyu Jing and Lihui Liu and Ruijie Wang and Jinning Li and Tarek Abdelzaher
    and Hanghang Tong
  title: Reconciling Competing Sampling Strategies of Network Embedding
  booktitle: NeurIPS
  year: 2023
zhang2013optimizing:
  for: [dns]
  author: Weinan Zhang and Tianqi Chen and Jun Wang and Yong Yu
  title: Optimizing Top-N Collaborative Filtering via Dynamic Negative Item Sampling
  booktitle: SIGIR
  year: 2013
lai2024adaptive:
  for: [ahns]
  author: Riwei Lai and Rui Chen and Qilong Han and Chi Zhang and Li Chen
  title: Adaptive Hardness Negative Sampling for Collaborative Filtering
  booktitle: AAAI
  year: 2024
ding2020simplify:
  for: [srns, movielens, pinterest]
  author: Jingtao Ding and Yuhan Quan and Quanming Yao and Yong Li and Depeng Jin
  title: Simplify and Robustify Negative Sampling for Implicit Collaborative Filtering
  booktitle: NeurIPS
  year: 2020
yang2020understanding:
  for: [mcns]
  author: Zhen Yang and Ming Ding and Chang Zhou and Hongxia Yang and Jingren Zhou and Jie Tang
  title: Understanding Negative Sampling in Graph Representation Learning
  booktitle: KDD
  year: 2020
weston2011wsabie:
  for: [warp]
  author: Jason Weston and Samy Bengio and Nicolas Usunier
  title: 'WSABIE: Scaling Up to Large Vocabulary Image Annotation'
  booktitle: IJCAI
  year: 2011
huang2021mixgcf:
  for: [mixgcf]
  author: Tinglin Huang and Yuxiao Dong and Ming Ding and Zhen Yang and Wenzheng Feng and Xinyu
    Wang and Jie Tang
  title: 'MixGCF: An Improved Training Method for Graph Neural Network-based Recommender Systems'
  booktitle: KDD
  year: 2021
wang2017irgan:
  for: [irgan]
  author: Jun Wang and Lantao Yu and Weinan Zhang and Yu Gong and Yinghui Xu and Benyou Wang
    and Peng Zhang and Dell Zhang
  title: 'IRGAN: A Minimax Game for Unifying Generative and Discriminative Information Retrieval
    Models'
  booktitle: SIGIR
  year: 2017
wang2018neural:
  for: [nmrn]
  author: Qinyong Wang and Hongzhi Yin and Zhiting Hu and Defu Lian and Hao Wang and Zi Huang
  title: Neural Memory Streaming Recommender Networks with Adversarial Training
  booktitle: KDD
  year: 2018
groundup:
  for: [debiased, unbiased]
  author: Anonymous
  title: 'Negative Sampling from the Ground Up: A Redesign for Graph-based Recommendations'
  note: Submitted for double-blind review
rans:
  for: [rans, random-walk, feature-similarity]
  author: Anonymous
  title: Risk Aware Negative Sampling in Link Prediction
  note: Submitted for double-blind review
wu2024bsl:
  for: [bsl, recommended]
  author: Junkang Wu and Jiawei Chen and Jiancan Wu and Wentao Shi and Jizhi Zhang and Xiang
    Wang
  title: 'BSL: Understanding and Improving Softmax Loss for Recommendation'
  booktitle: ICDE
  year: 2024
mao2021simplex:
  for: [ccl]
  author: Kelong Mao and Jieming Zhu and Jinpeng Wang and Quanyu Dai and Zhenhua Dong and Xi
    Xiao and Xiuqiang He
  title: 'SimpleX: A Simple and Strong Baseline for Collaborative Filtering'
  booktitle: CIKM
  year: 2021
yang2024psl:
  for: [psl]
  author: Weiqin Yang and Jiawei Chen and Xin Xin and Sheng Zhou and Binbin Hu and Yan Feng
    and Chun Chen and Can Wang
  title: 'PSL: Rethinking and Improving Softmax Loss from Pairwise Perspective for Recommendation'
  booktitle: NeurIPS
  year: 2024
yang2025breaking:
  for: [sl-at-k, amazon-health, amazon-electronic]
  author: Weiqin Yang and Jiawei Chen and Shengjia Zhang and Peng Wu and Yuegang Sun and Yan
    Feng and Chun Chen and Can Wang
  title: 'Breaking the Top-K Barrier: Advancing Top-K Ranking Metrics Optimization in Recommender
    Systems'
  booktitle: KDD
  year: 2025
wang2022towards:
  for: [directau]
  author: Chenyang Wang and Yuanqing Yu and Weizhi Ma and Min Zhang and Chong Chen and Yiqun
    Liu and Shaoping Ma
  title: Towards Representation Alignment and Uniformity in Collaborative Filtering
  booktitle: KDD
  year: 2022
petrov2023gsasrec:
  for: [gbce]
  author: Aleksandr Petrov and Craig Macdonald
  title: 'gSASRec: Reducing Overconfidence in Sequential Recommendation Trained with Negative
    Sampling'
  booktitle: RecSys
  year: 2023
kang2018self:
  for: [sasrec, ml-1m-sasrec]
  author: Wang-Cheng Kang and Julian McAuley
  title: Self-Attentive Sequential Recommendation
  booktitle: ICDM
  year: 2018
zhou2020s3rec:
  for: [beauty]
  author: Kun Zhou and Hui Wang and Wayne Xin Zhao and Yutao Zhu and Sirui Wang and Fuzheng Zhang
    and Zhongyuan Wang and Ji-Rong Wen
  title: 'S3-Rec: Self-Supervised Learning for Sequential Recommendation with Mutual Information
    Maximization'
  booktitle: CIKM
  year: 2020
he2020lightgcn:
  for: [lightgcn, yelp2018]
  author: Xiangnan He and Kuan Deng and Xiang Wang and Yan Li and Yongdong Zhang and Meng Wang
  title: 'LightGCN: Simplifying and Powering Graph Convolution Network for Recommendation'
  booktitle: SIGIR
  year: 2020
steck2019embarrassingly:
  for: [ease]
  author: Harald Steck
  title: Embarrassingly Shallow Autoencoders for Sparse Data
  booktitle: WWW
  year: 2019
hu2008collaborative:
  for: [ials]
  author: Yifan Hu and Yehuda Koren and Chris Volinsky
  title: Collaborative Filtering for Implicit Feedback Datasets
  booktitle: ICDM
  year: 2008
rendle2022revisiting:
  for: [ials]
  author: Steffen Rendle and Walid Krichene and Li Zhang and Yehuda Koren
  title: Revisiting the Performance of iALS on Item Recommendation Benchmarks
  booktitle: RecSys
  year: 2022
shen2021powerful:
  for: [gf-cf]
  author: Yifei Shen and Yongji Wu and Yao Zhang and Caihua Shan and Jun Zhang and Khaled B.
    Letaief and Dongsheng Li
  title: How Powerful is Graph Convolution for Recommendation?
  booktitle: CIKM
  year: 2021
kipf2017semi:
  for: [gcn]
  author: Thomas N. Kipf and Max Welling
  title: Semi-Supervised Classification with Graph Convolutional Networks
  booktitle: ICLR
  year: 2017
hamilton2017inductive:
  for: [sage]
  author: William L. Hamilton and Rex Ying and Jure Leskovec
  title: Inductive Representation Learning on Large Graphs
  booktitle: NeurIPS
  year: 2017
velickovic2018graph:
  for: [gat]
  author: Petar Veli\v{c}kovi\'{c} and Guillem Cucurull and Arantxa Casanova and Adriana Romero
    and Pietro Li\`{o} and Yoshua Bengio
  title: Graph Attention Networks
  booktitle: ICLR
  year: 2018
zhang2018link:
  for: [seal]
  author: Muhan Zhang and Yixin Chen
  title: Link Prediction Based on Graph Neural Networks
  booktitle: NeurIPS
  year: 2018
yun2021neo:
  for: [neo-gnn]
  author: Seongjun Yun and Seoyoon Kim and Junhyun Lee and Jaewoo Kang and Hyunwoo J. Kim
  title: 'Neo-GNNs: Neighborhood Overlap-aware Graph Neural Networks for Link Prediction'
  booktitle: NeurIPS
  year: 2021
chamberlain2023graph:
  for: [elph, buddy]
  author: Benjamin Paul Chamberlain and Sergey Shirobokov and Emanuele Rossi and Fabrizio Frasca
    and Thomas Markovich and Nils Hammerla and Michael M. Bronstein and Max Hansmire
  title: Graph Neural Networks for Link Prediction with Subgraph Sketching
  booktitle: ICLR
  year: 2023
wang2024neural:
  for: [ncn]
  author: Xiyuan Wang and Haotong Yang and Muhan Zhang
  title: Neural Common Neighbor with Completion for Link Prediction
  booktitle: ICLR
  year: 2024
zhu2020deep:
  for: [grace]
  author: Yanqiao Zhu and Yichen Xu and Feng Yu and Qiang Liu and Shu Wu and Liang Wang
  title: Deep Graph Contrastive Representation Learning
  journal: arXiv preprint arXiv:2006.04131
  year: 2020
zhu2021graph:
  for: [gca]
  author: Yanqiao Zhu and Yichen Xu and Feng Yu and Qiang Liu and Shu Wu and Liang Wang
  title: Graph Contrastive Learning with Adaptive Augmentation
  booktitle: WWW
  year: 2021
harper2015movielens:
  for: [movielens, ml-100k, ml-1m, ml-1m-sasrec]
  author: F. Maxwell Harper and Joseph A. Konstan
  title: 'The MovieLens Datasets: History and Context'
  journal: ACM Transactions on Interactive Intelligent Systems
  year: 2015
he2016ups:
  for: [amazon-health, amazon-electronic]
  author: Ruining He and Julian McAuley
  title: 'Ups and Downs: Modeling the Visual Evolution of Fashion Trends with One-Class Collaborative
    Filtering'
  booktitle: WWW
  year: 2016
cho2011friendship:
  for: [gowalla]
  author: Eunjoon Cho and Seth A. Myers and Jure Leskovec
  title: 'Friendship and Mobility: User Movement in Location-Based Social Networks'
  booktitle: KDD
  year: 2011
wang2019neural:
  for: [gowalla]
  author: Xiang Wang and Xiangnan He and Meng Wang and Fuli Feng and Tat-Seng Chua
  title: Neural Graph Collaborative Filtering
  booktitle: SIGIR
  year: 2019
wang2019kgat:
  for: [lastfm]
  author: Xiang Wang and Xiangnan He and Yixin Cao and Meng Liu and Tat-Seng Chua
  title: 'KGAT: Knowledge Graph Attention Network for Recommendation'
  booktitle: KDD
  year: 2019
cantador2011second:
  for: [lastfm-2k]
  author: Iv\'{a}n Cantador and Peter Brusilovsky and Tsvi Kuflik
  title: Second Workshop on Information Heterogeneity and Fusion in Recommender Systems
  booktitle: RecSys
  year: 2011
geng2015learning:
  for: [pinterest]
  author: Xue Geng and Hanwang Zhang and Jingwen Bian and Tat-Seng Chua
  title: Learning Image and User Features for Recommendation in Social Networks
  booktitle: ICCV
  year: 2015
schnabel2016recommendations:
  for: [coat]
  author: Tobias Schnabel and Adith Swaminathan and Ashudeep Singh and Navin Chandak and Thorsten
    Joachims
  title: 'Recommendations as Treatments: Debiasing Learning and Evaluation'
  booktitle: ICML
  year: 2016
yang2016revisiting:
  for: [cora, citeseer, pubmed]
  author: Zhilin Yang and William W. Cohen and Ruslan Salakhutdinov
  title: Revisiting Semi-Supervised Learning with Graph Embeddings
  booktitle: ICML
  year: 2016
pei2020geom:
  for: [chameleon, squirrel, texas, cornell, wisconsin]
  author: Hongbin Pei and Bingzhe Wei and Kevin Chen-Chuan Chang and Yu Lei and Bo Yang
  title: 'Geom-GCN: Geometric Graph Convolutional Networks'
  booktitle: ICLR
  year: 2020
rozemberczki2021multi:
  for: [chameleon, squirrel]
  author: Benedek Rozemberczki and Carl Allen and Rik Sarkar
  title: Multi-scale Attributed Node Embedding
  journal: Journal of Complex Networks
  year: 2021
platonov2023critical:
  for: [chameleon-filtered, squirrel-filtered]
  author: Oleg Platonov and Denis Kuznedelev and Michael Diskin and Artem Babenko and Liudmila
    Prokhorenkova
  title: 'A Critical Look at the Evaluation of GNNs under Heterophily: Are We Really Making
    Progress?'
  booktitle: ICLR
  year: 2023
shchur2018pitfalls:
  for: [amazon-photo]
  author: Oleksandr Shchur and Maximilian Mumme and Aleksandar Bojchevski and Stephan G\"{u}nnemann
  title: Pitfalls of Graph Neural Network Evaluation
  journal: arXiv preprint arXiv:1811.05868
  year: 2018
mcauley2015image:
  for: [amazon-photo]
  author: Julian McAuley and Christopher Targett and Qinfeng Shi and Anton van den Hengel
  title: Image-based Recommendations on Styles and Substitutes
  booktitle: SIGIR
  year: 2015
mernyei2020wiki:
  for: [wiki-cs]
  author: P\'{e}ter Mernyei and C\u{a}t\u{a}lina Cangea
  title: 'Wiki-CS: A Wikipedia-Based Benchmark for Graph Neural Networks'
  journal: arXiv preprint arXiv:2007.02901
  year: 2020
hu2020open:
  for: [ogbl-collab, ogbl-ddi]
  author: Weihua Hu and Matthias Fey and Marinka Zitnik and Yuxiao Dong and Hongyu Ren and Bowen
    Liu and Michele Catasta and Jure Leskovec
  title: 'Open Graph Benchmark: Datasets for Machine Learning on Graphs'
  booktitle: NeurIPS
  year: 2020
